#include "policy/queueing/slot_book.hpp"

#include <algorithm>

#include "core/instants.hpp"

namespace kumosim {

std::span<const Claim> SlotBook::slots_of(const Claims& amounts) const {
  const auto is_of_slots = [&](const Claim& claim) { return ids_.is_slot_word(claim.resource); };
  const std::span<const Claim> all = span_of(amounts);
  const auto first = std::ranges::find_if(all, is_of_slots);
  return {first, std::find_if_not(first, all.end(), is_of_slots)};
}

void SlotBook::add(const Claims& amounts, double begin, double end) {
  const std::span<const Claim> slots = slots_of(amounts);
  if (!slots.empty()) entries_.push_back({&amounts, slots, begin, end});
}

void SlotBook::remove(const Claims& amounts) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.amounts == &amounts; });
}

Claims SlotBook::taken(double begin, double end) const {
  if (entries_.empty()) return {};
  const IdRange<ResourceId> words = ids_.slot_words();
  Claims claims(words.count);
  for (std::uint32_t word = 0; word < words.count; ++word) claims[word].resource = words.at(word);
  for (const Entry& entry : entries_) {
    if (!is_before(entry.begin, end) || !is_before(begin, entry.end)) continue;
    for (const Claim& claim : entry.slots)
      claims[static_cast<std::uint32_t>(claim.resource - words.first)].amount |= claim.amount;
  }
  claims.erase(std::remove_if(claims.begin(), claims.end(), [](const Claim& claim) { return claim.amount == 0; }),
               claims.end());
  return claims;
}

bool SlotBook::fits(const Claims& amounts, double begin, double end) const {
  const std::span<const Claim> slots = slots_of(amounts);
  if (slots.empty()) return true;
  const Claims others = taken(begin, end);
  return std::ranges::none_of(
      slots, [&](const Claim& claim) { return (amount_of(others, claim.resource) & claim.amount) != 0; });
}

double SlotBook::next_end(double after) const {
  double first = infinity;
  for (const Entry& entry : entries_) {
    if (is_before(after, entry.end)) first = std::min(first, entry.end);
  }
  return first;
}

}  // namespace kumosim
