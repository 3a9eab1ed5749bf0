#include "engine/kernel/agenda.hpp"

#include <algorithm>

namespace kumosim {

void Agenda::advance() {
  constexpr std::size_t kept_capacity = 1 << 12;
  const auto level = static_cast<std::size_t>(std::countr_zero(used_levels_));
  std::uint64_t& digits = used_digits_[level];
  std::vector<Event>& bucket = buckets_[level * 64 + static_cast<std::size_t>(std::countr_zero(digits))];
  digits &= digits - 1;
  if (digits == 0) used_levels_ &= used_levels_ - 1;
  std::uint64_t earliest = UINT64_MAX;
  for (const Event& event : bucket) earliest = std::min(earliest, event.time);
  now_ = earliest;
  for (const Event& event : bucket) file(event);
  bucket.clear();
  if (bucket.capacity() > kept_capacity) bucket.shrink_to_fit();
}

void Agenda::run(const std::function<void()>& now_and_then) {
  constexpr std::size_t instants_between_reports = 1 << 12;
  for (std::size_t instant = 1;; ++instant) {
    for (std::size_t next = 0; next < due_.size();) {
      const Call call = due_[next++];  // a copy, as it may add to the list
      call();
    }
    due_.clear();
    if (instant % instants_between_reports == 0) now_and_then();
    if (!deferred_.empty()) {
      const Call call = deferred_.front();
      deferred_.pop_front();
      call();
    } else if (holds_ > 0 && used_levels_ != 0) {
      advance();
    } else {
      return;
    }
  }
}

}  // namespace kumosim
