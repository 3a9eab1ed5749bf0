#include "policy/queueing/hollows.hpp"

#include <algorithm>
#include <bit>

namespace kumosim {

std::size_t Hollows::level_of(Amount amount) const {
  if (amount <= 0) return 0;
  return 1 + std::bit_width(static_cast<std::uint64_t>(unit_ == whole ? amount / whole : amount));
}

void Hollows::add(std::size_t level, double begin, double length) {
  if (level >= of_this_pass_.size()) of_this_pass_.resize(level + 1);
  std::vector<Hollow>& known = of_this_pass_[level];
  auto later = known.begin();
  for (; later != known.end() && later->begin <= begin; ++later) {
    if (later->length >= length) return;
  }
  const auto longer = std::find_if(later, known.end(), [&](const Hollow& other) { return other.length > length; });
  known.insert(known.erase(later, longer), {begin, length});
}

void Hollows::begin_pass() {
  was_everywhere_ = is_everywhere_;
  is_everywhere_ = false;
  std::swap(of_this_pass_, of_last_pass_);
  for (std::vector<Hollow>& known : of_this_pass_) known.clear();
}

double Hollows::first(Amount amount, double length) const {
  if (is_everywhere_ || was_everywhere_) return 0;
  const std::size_t level = level_of(amount);
  double first = infinity;
  for (const Levels* levels : {&of_this_pass_, &of_last_pass_}) {
    if (level >= levels->size()) continue;
    const std::vector<Hollow>& known = (*levels)[level];
    const auto long_enough = std::ranges::find_if(known, [&](const Hollow& one) { return one.length >= length; });
    if (long_enough != known.end()) first = std::min(first, long_enough->begin);
  }
  return first;
}

}  // namespace kumosim
