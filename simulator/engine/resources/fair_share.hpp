#pragma once

#include <algorithm>

#include "model/resources.hpp"

namespace kumosim {

/// Work items that all advance at one rate. Only their common progress is kept, so a change of rate costs nothing.
template <class Item>
class FairShare {
public:
  struct Entry {
    double mark;  ///< the common progress at which it is done
    Item* item;
    std::size_t order;  ///< items that end together are handed over as they came
  };

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const auto& entries() const { return entries_; }
  [[nodiscard]] double remaining(const Entry& entry, double now) const {
    return std::max(0.0, entry.mark - progress_ - (now - updated_) * rate_);
  }

  void add(double now, double work, Item* item) {
    progress_ = entries_.empty() ? 0 : progress_ + (now - updated_) * rate_;
    updated_ = now;
    entries_.push_back({progress_ + work, item, added_++});
    std::push_heap(entries_.begin(), entries_.end(), later);
  }

  /// Call right after add() or finish(). Returns when the first item will be done.
  double set_rate(double rate) {
    rate_ = rate;
    return updated_ + std::max(0.0, entries_.front().mark - progress_) / rate;
  }

  /// Call at the time that set_rate() gave. Hands over every item that is done.
  template <class Done>
  void finish(double now, Done done) {
    progress_ = entries_.front().mark;
    updated_ = now;
    while (!entries_.empty() && entries_.front().mark <= progress_) {
      std::pop_heap(entries_.begin(), entries_.end(), later);
      Item* item = entries_.back().item;
      entries_.pop_back();
      done(*item);
    }
  }

  void clear() { entries_.clear(); }

private:
  static constexpr auto later = [](const Entry& a, const Entry& b) {
    return a.mark != b.mark ? a.mark > b.mark : a.order > b.order;
  };

  double progress_ = 0;
  double updated_ = 0;
  double rate_ = 0;
  std::size_t added_ = 0;
  SmallVector<Entry, 2> entries_;
};

}  // namespace kumosim
