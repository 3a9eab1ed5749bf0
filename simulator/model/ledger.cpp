#include "model/ledger.hpp"

#include <algorithm>

namespace kumosim {

Ledger::Ledger(const Platform& platform) : ids_(platform.resources) {
  free_.reserve(platform.resources.count());
  for (const Device& device : platform.devices) {
    const Resources& capacity = platform.device_types[device.type]->capacity;
    free_.insert(free_.end(), capacity.begin(), capacity.end());
    for (std::size_t d = 0; d < dimension_count; ++d) totals_[d] += static_cast<double>(capacity[d]);
  }
  for (const Link& link : platform.links) free_.insert(free_.end(), 2, bandwidth_amount(link.type->rate()));
  for (const Fabric& fabric : platform.fabrics) {
    if (fabric.has_circuits())
      free_.insert(free_.end(), fabric.slot_words.count, static_cast<Amount>(UINT64_MAX >> (64 - fabric.slots)));
  }
}

bool Ledger::fits(const Claims& claims) const {
  return std::ranges::all_of(claims, [&](const Claim& claim) { return fits(claim); });
}

void Ledger::add_to_gauge(ResourceId gauge, std::uint64_t amount) {
  const std::size_t number = ResourceIds::gauge_number(gauge);
  if (number >= readings_.size()) readings_.resize(number + 1);
  readings_[number] = static_cast<Amount>(static_cast<std::uint64_t>(readings_[number]) - amount);
  ++version_;
  if (const DeviceId device = ResourceIds::gauged_device(gauge); device.valid()) indexes_.touch(device);
}

// Unsigned, because the 64th slot is the sign bit.
inline void Ledger::add(ResourceId resource, std::uint64_t amount) {
  if (ResourceIds::is_gauge(resource)) return add_to_gauge(resource, amount);
  const Amount before = free_[resource];
  free_[resource] = static_cast<Amount>(static_cast<std::uint64_t>(before) + amount);
  if (const DeviceId device = ids_.device(resource); device.valid()) {
    indexes_.touch(device);
    totals_[ResourceIds::dimension(resource)] +=
        static_cast<double>(std::max<Amount>(free_[resource], 0) - std::max<Amount>(before, 0));
  } else if (!is_slot_word(resource)) {
    ++version_;
  }
}

void Ledger::reserve(const Claims& claims) {
  for (const Claim& claim : claims) add(claim.resource, 0 - static_cast<std::uint64_t>(claim.amount));
}

void Ledger::release(const Claims& claims) {
  for (const Claim& claim : claims) add(claim.resource, static_cast<std::uint64_t>(claim.amount));
}

void Ledger::intersect(const Ledger& other, const Claims& claims) {
  for (const auto& [resource, amount] : claims) {
    if (is_slot_word(resource)) {
      free_[resource] &= other.free_[resource];
    } else if (ResourceIds::is_gauge(resource)) {
      reserve({{resource, std::max<Amount>(0, other.reading(resource) - reading(resource))}});
    } else if (other.free_[resource] < free_[resource]) {
      add(resource, static_cast<std::uint64_t>(other.free_[resource] - free_[resource]));
    }
  }
}

Claims Ledger::beyond(const Claims& wanted, const Claims& held) const {
  Claims extra;
  auto have = held.begin();
  for (Claim claim : wanted) {
    while (have != held.end() && have->resource < claim.resource) ++have;
    if (have != held.end() && have->resource == claim.resource) {
      claim.amount = is_slot_word(claim.resource) ? claim.amount & ~have->amount
                                                  : std::max<Amount>(0, claim.amount - have->amount);
    }
    if (claim.amount != 0) extra.push_back(claim);
  }
  return extra;
}

}  // namespace kumosim
