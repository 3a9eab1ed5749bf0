#pragma once

#include <algorithm>
#include <boost/intrusive/set.hpp>

#include "engine/kernel/agenda.hpp"
#include "engine/kernel/line.hpp"

namespace kumosim {

/// The base of what EqualShares holds. It can stand in a Line of its owner's only while it is not there.
struct SharedWork : InLine,
                    boost::intrusive::set_base_hook<boost::intrusive::optimize_size<true>,
                                                    boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  double mark = 0;  ///< the common progress at which it is done

  bool operator<(const SharedWork& other) const { return mark < other.mark; }
};

template <class Item>
using SortedWork = boost::intrusive::multiset<Item>;

/// Pieces of work that all advance at one rate, and the agenda's entry for the first to end. Only their common
/// progress is kept, so a change of rate costs the same for any number. Call set_rate() after each change.
template <class Item, Phase EndPhase>
class EqualShares {
public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Item& front() { return is_led_by_line() ? in_order_.front() : *out_of_order_.begin(); }
  template <class Visit>
  void for_each(Visit visit) const {
    std::ranges::for_each(in_order_, visit);
    std::ranges::for_each(out_of_order_, visit);
  }
  [[nodiscard]] double remaining(const Item& item, double now) const {
    return std::max(0.0, item.mark - progress_at(now));
  }
  [[nodiscard]] double total_remaining(double now) const {
    return std::max(0.0, marks_ - static_cast<double>(size()) * progress_at(now));
  }
  [[nodiscard]] bool ends_now(const Agenda& agenda) const { return agenda.is_due(first_end_); }
  /// Adding goes on from the last piece, and finishing from the first.
  void prefetch_next(int depth) const {
    if (!out_of_order_.empty()) prefetch(&*out_of_order_.begin(), depth);
    if (in_order_.empty()) return;
    prefetch(&in_order_.front(), depth);
    if (depth == 0 && size_ > 1) prefetch(&in_order_.back(), 0);
  }

  void add(Item& item, double work, double now) {
    if (empty()) {
      progress_ = 0;
      marks_ = 0;
      updated_ = now;
    }
    item.mark = progress_at(now) + work;
    marks_ += item.mark;
    ++size_;
    if (in_order_.empty() || in_order_.back().mark <= item.mark) {
      in_order_.push_back(item);
    } else {
      out_of_order_.insert(item);
    }
    has_new_front_ |= &front() == &item;
  }

  /// Returns the work that it had left.
  double remove(Item& item, double now) {
    has_new_front_ |= &front() == &item;
    take_out(item);
    return remaining(item, now);
  }

  /// `first_end` is called when the first piece is done, and must call finish(). If `is_held`, it waits for release().
  void set_rate(double rate, Agenda& agenda, const Call& first_end, bool is_held = false) {
    if (rate == rate_ && !has_new_front_) return;
    const double now = agenda.now();
    const bool was_due = ends_now(agenda);
    agenda.cancel(first_end_);
    progress_ = progress_at(now);
    updated_ = now;
    const double old_rate = rate_;
    rate_ = rate;
    has_new_front_ = false;
    if (empty()) return;
    const double left = front().mark - progress_;
    // What was to end in this instant must not slip into the next by rounding.
    const bool is_due = left <= 0 || (was_due && left <= 4 * rounding_at(now) * std::max(rate, old_rate));
    first_end_ = is_held && !is_due ? agenda.hold(EndPhase, first_end)
                                    : agenda.after(is_due ? 0 : left / rate, EndPhase, first_end);
  }
  void release(Agenda& agenda) { agenda.release(first_end_); }

  /// Takes out every piece that is done, in the order in which they came, and hands each to `done`.
  template <class Done>
  void finish(double now, Done done) {
    progress_ = front().mark;
    updated_ = now;
    has_new_front_ = true;
    const double done_by = progress_ + rate_ * rounding_at(now);
    while (!empty() && front().mark <= done_by) {
      Item& item = front();
      take_out(item);
      done(item);
    }
  }

private:
  [[nodiscard]] double progress_at(double now) const { return progress_ + (now - updated_) * rate_; }
  [[nodiscard]] bool is_led_by_line() const {
    return out_of_order_.empty() || (!in_order_.empty() && in_order_.front().mark <= out_of_order_.begin()->mark);
  }

  void take_out(Item& item) {
    --size_;
    marks_ -= item.mark;
    if (item.is_in_line()) {
      item.leave_line();
    } else {
      out_of_order_.erase(out_of_order_.iterator_to(item));
    }
  }

  // Most work ends in the order in which it came, and a line is far cheaper than a tree.
  Line<Item> in_order_;
  boost::intrusive::multiset<Item, boost::intrusive::constant_time_size<false>> out_of_order_;
  double progress_ = 0;
  double updated_ = 0;
  double rate_ = 0;
  double marks_ = 0;
  Agenda::Handle first_end_;
  std::uint32_t size_ = 0;
  bool has_new_front_ = false;
};

}  // namespace kumosim
