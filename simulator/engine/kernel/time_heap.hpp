#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace kumosim {

/// Items by time, where time never runs backwards. Items of one time keep their order.
///
/// It is a radix heap: an item is filed under the first 6-bit digit in which its time differs from the last one taken,
/// and is refiled two or three times in all, where a binary heap would miss the cache on every level.
template <class Item>
class TimeHeap {
public:
  [[nodiscard]] bool empty() const { return used_levels_ == 0; }
  /// Of the items that were taken last.
  [[nodiscard]] double time() const { return std::bit_cast<double>(base_); }

  /// The time must be later than time().
  void push(double time, const Item& item) { file({std::bit_cast<std::uint64_t>(time), item}); }

  /// Whether an item has this time or an earlier one.
  [[nodiscard]] bool has_by(double time) const {
    if (empty()) return false;
    const auto limit = std::bit_cast<std::uint64_t>(time);
    const std::size_t level = lowest_level();
    const std::size_t digit = lowest_digit(level);
    const std::size_t shift = level * digit_bits;
    const std::uint64_t least_possible = ((base_ >> shift & ~digit_mask) | digit) << shift;
    return least_possible <= limit && earliest_in(buckets_[level * digits + digit]) <= limit;
  }

  /// Hands the earliest items to `take`, and those that will soon follow them to `foresee`.
  template <class Take, class Foresee>
  void pop(Take take, Foresee foresee) {
    constexpr std::size_t few = 16;
    constexpr std::size_t kept_capacity = 1 << 12;
    const std::size_t level = lowest_level();
    std::vector<Entry>& bucket = buckets_[level * digits + lowest_digit(level)];
    used_digits_[level] &= used_digits_[level] - 1;
    if (used_digits_[level] == 0) used_levels_ &= used_levels_ - 1;
    base_ = earliest_in(bucket);
    const bool follow_soon = bucket.size() <= few;
    for (const Entry& entry : bucket) {
      if (entry.time == base_) {
        take(entry.item);
        continue;
      }
      if (follow_soon) foresee(entry.item);
      file(entry);
    }
    bucket.clear();
    if (bucket.capacity() > kept_capacity) bucket.shrink_to_fit();
  }

private:
  static constexpr std::size_t digit_bits = 6;
  static constexpr std::size_t digits = 1 << digit_bits;
  static constexpr std::uint64_t digit_mask = digits - 1;
  static constexpr std::size_t levels = 11;

  struct Entry {
    std::uint64_t time;  // the bits of a double that is not negative sort as the double does
    Item item;
  };

  static std::uint64_t earliest_in(const std::vector<Entry>& bucket) {
    std::uint64_t earliest = UINT64_MAX;
    for (const Entry& entry : bucket) earliest = std::min(earliest, entry.time);
    return earliest;
  }
  [[nodiscard]] std::size_t lowest_level() const { return static_cast<std::size_t>(std::countr_zero(used_levels_)); }
  [[nodiscard]] std::size_t lowest_digit(std::size_t level) const {
    return static_cast<std::size_t>(std::countr_zero(used_digits_[level]));
  }

  void file(const Entry& entry) {
    const std::size_t level = static_cast<std::size_t>(63 - std::countl_zero(entry.time ^ base_)) / digit_bits;
    const std::size_t digit = entry.time >> (level * digit_bits) & digit_mask;
    buckets_[level * digits + digit].push_back(entry);
    used_digits_[level] |= 1ULL << digit;
    used_levels_ |= 1U << level;
  }

  std::uint64_t base_ = 0;
  unsigned used_levels_ = 0;
  std::array<std::uint64_t, levels> used_digits_{};
  std::array<std::vector<Entry>, levels * digits> buckets_;
};

}  // namespace kumosim
