#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace kumosim {

/// Items by time, where time never runs backwards. Items of one time keep their order.
///
/// The next few are in a sorted row. The rest are in a radix heap: an item is filed under the first 6-bit digit in
/// which its time differs from the end of the row, and is refiled about twice in all, where a binary heap would miss
/// the cache on every level.
template <class Item>
class TimeHeap {
public:
  struct Entry {
    std::uint64_t time;  // the bits of a double that is not negative sort as the double does
    Item item;
  };

  /// Of the item that was taken last.
  [[nodiscard]] double time() const { return std::bit_cast<double>(taken_); }
  /// The items that come next, the first at the back. There are none only if refill() is needed.
  [[nodiscard]] const std::vector<Entry>& row() const { return row_; }
  [[nodiscard]] double next_time() const { return std::bit_cast<double>(row_.back().time); }

  /// The time must be later than time(), and all items of that time must have been taken.
  void push(double time, Item item) {
    const Entry entry{std::bit_cast<std::uint64_t>(time), item};
    if (entry.time <= base_ && row_.size() >= longest_row) file_row();
    if (entry.time > base_) return file(entry);
    row_.emplace_back();
    auto place = row_.end() - 1;
    for (; place != row_.begin() && place[-1].time <= entry.time; --place) *place = place[-1];
    *place = entry;
  }

  Item pop() {
    const Entry entry = row_.back();
    row_.pop_back();
    taken_ = entry.time;
    return entry.item;
  }

  /// Moves the earliest items into the row, which must be empty. It stays so if there are none.
  void refill() {
    while (used_levels_ != 0 && row_.size() < usual_row) {
      const std::size_t level = lowest_level();
      std::vector<Entry>& bucket = buckets_[level * digits + lowest_digit(level)];
      const bool is_small = bucket.size() <= largest_sorted;
      if (!is_small && !row_.empty()) break;
      used_digits_[level] &= used_digits_[level] - 1;
      if (used_digits_[level] == 0) used_levels_ &= used_levels_ - 1;
      is_small ? take_all(bucket, level) : take_earliest(bucket);
      bucket.clear();
      if (bucket.capacity() > kept_capacity) bucket.shrink_to_fit();
    }
    std::ranges::reverse(row_);
  }

private:
  static constexpr std::size_t digit_bits = 6;
  static constexpr std::size_t digits = 1 << digit_bits;
  static constexpr std::uint64_t digit_mask = digits - 1;
  static constexpr std::size_t levels = 11;

  static constexpr std::size_t usual_row = 16;
  static constexpr std::size_t largest_sorted = 96;
  static constexpr std::size_t longest_row = 2 * largest_sorted;
  static constexpr std::size_t kept_capacity = 1 << 10;

  static std::size_t level_between(std::uint64_t one, std::uint64_t other) {
    return static_cast<std::size_t>(63 - std::countl_zero(one ^ other)) / digit_bits;
  }
  static std::size_t digit_of(std::uint64_t time, std::size_t level) {
    return time >> (level * digit_bits) & digit_mask;
  }
  [[nodiscard]] std::size_t lowest_level() const { return static_cast<std::size_t>(std::countr_zero(used_levels_)); }
  [[nodiscard]] std::size_t lowest_digit(std::size_t level) const {
    return static_cast<std::size_t>(std::countr_zero(used_digits_[level]));
  }

  void file(Entry entry) {
    const std::size_t level = level_between(entry.time, base_);
    const std::size_t digit = digit_of(entry.time, level);
    Entry& filed = buckets_[level * digits + digit].emplace_back();
    filed.time = entry.time;
    filed.item = entry.item;
    used_digits_[level] |= 1ULL << digit;
    used_levels_ |= 1U << level;
  }

  /// While it is refilled, the row has its first item at the front.
  void take_all(const std::vector<Entry>& bucket, std::size_t level) {
    const std::size_t first = row_.size();
    if (bucket.size() > 8 && level > 0) {
      append_by_digit(bucket, level - 1);
    } else {
      for (const Entry& entry : bucket) row_.push_back(entry);
    }
    for (std::size_t next = first + 1; next < row_.size(); ++next) {
      const Entry entry = row_[next];
      std::size_t place = next;
      for (; place > first && row_[place - 1].time > entry.time; --place) row_[place] = row_[place - 1];
      row_[place] = entry;
    }
    base_ = row_.back().time;
  }

  /// A counting sort, which leaves little to do and has no branch to mispredict.
  void append_by_digit(const std::vector<Entry>& bucket, std::size_t level) {
    std::array<std::uint8_t, digits> places{};
    for (const Entry& entry : bucket) ++places[digit_of(entry.time, level)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::uint8_t{0});
    const std::size_t first = row_.size();
    row_.resize(first + bucket.size());
    for (const Entry& entry : bucket) {
      std::uint8_t& place = places[digit_of(entry.time, level)];
      row_[first + place] = entry;
      ++place;
    }
  }

  void take_earliest(const std::vector<Entry>& bucket) {
    base_ = std::ranges::min(bucket, {}, &Entry::time).time;
    for (const Entry& entry : bucket) entry.time == base_ ? row_.push_back(entry) : file(entry);
  }

  /// The row has reached too far into the future to stay short. It goes back into the heap.
  void file_row() {
    const std::size_t changed_level = level_between(taken_, base_);
    base_ = taken_;
    for (std::size_t level = 0; level < changed_level; ++level) {
      for (; used_digits_[level] != 0; used_digits_[level] &= used_digits_[level] - 1) {
        std::vector<Entry>& bucket = buckets_[level * digits + lowest_digit(level)];
        for (const Entry& entry : bucket) file(entry);
        bucket.clear();
      }
      used_levels_ &= ~(1U << level);
    }
    for (auto entry = row_.rbegin(); entry != row_.rend(); ++entry) file(*entry);
    row_.clear();
  }

  std::vector<Entry> row_;
  std::uint64_t taken_ = 0;
  std::uint64_t base_ = 0;  // no item of the row is later, and all in the heap are
  unsigned used_levels_ = 0;
  std::array<std::uint64_t, levels> used_digits_{};
  std::array<std::vector<Entry>, levels * digits> buckets_;
};

}  // namespace kumosim
