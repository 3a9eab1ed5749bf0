#pragma once

#include <algorithm>
#include <boost/intrusive/set.hpp>

#include "engine/kernel/agenda.hpp"

namespace kumosim {

/// The base of what EqualShares holds.
struct SharedWork : boost::intrusive::set_base_hook<boost::intrusive::optimize_size<true>,
                                                    boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  double mark = 0;  ///< the common progress at which it is done

  bool operator<(const SharedWork& other) const { return mark < other.mark; }
};

/// Pieces of work that all advance at one rate, and the agenda's entry for the first to end. Only their common
/// progress is kept, so a change of rate costs the same for any number. Call set_rate() after each change.
template <class Item, Phase EndPhase>
class EqualShares {
public:
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  [[nodiscard]] Item& front() { return *items_.begin(); }
  [[nodiscard]] double remaining(const Item& item, double now) const {
    return std::max(0.0, item.mark - progress_at(now));
  }
  [[nodiscard]] double total_remaining(double now) const {
    return std::max(0.0, marks_ - static_cast<double>(size()) * progress_at(now));
  }
  [[nodiscard]] bool ends_now(const Agenda& agenda) const { return agenda.is_due(first_end_); }

  void add(Item& item, double work, double now) {
    if (empty()) {
      progress_ = 0;
      marks_ = 0;
      updated_ = now;
    }
    item.mark = progress_at(now) + work;
    marks_ += item.mark;
    items_.insert(items_.end(), item);
    has_new_front_ |= &front() == &item;
  }

  /// Returns the work that it had left.
  double remove(Item& item, double now) {
    has_new_front_ |= &front() == &item;
    marks_ -= item.mark;
    items_.erase(items_.iterator_to(item));
    return remaining(item, now);
  }

  /// `first_end` is called when the first piece is done, and must call finish().
  void set_rate(double rate, Agenda& agenda, const Call& first_end) {
    if (rate == rate_ && !has_new_front_) return;
    const double now = agenda.now();
    const bool was_due = ends_now(agenda);
    agenda.cancel(first_end_);
    progress_ = progress_at(now);
    updated_ = now;
    rate_ = rate;
    has_new_front_ = false;
    if (empty()) return;
    const double delay = std::max(0.0, front().mark - progress_) / rate;
    // What was to end in this instant must not slip into the next by rounding.
    const bool is_due = was_due && delay <= 4 * rounding_at(now);
    first_end_ = agenda.after(is_due ? 0 : delay, EndPhase, first_end);
  }

  /// Takes out every piece that is done, in the order in which they came, and hands each to `done`.
  template <class Done>
  void finish(double now, Done done) {
    progress_ = front().mark;
    updated_ = now;
    const double done_by = progress_ + rate_ * rounding_at(now);
    while (!empty() && front().mark <= done_by) {
      Item& item = front();
      remove(item, now);
      done(item);
    }
  }

private:
  [[nodiscard]] double progress_at(double now) const { return progress_ + (now - updated_) * rate_; }

  boost::intrusive::multiset<Item> items_;
  double progress_ = 0;
  double updated_ = 0;
  double rate_ = 0;
  double marks_ = 0;
  Agenda::Handle first_end_;
  bool has_new_front_ = false;
};

}  // namespace kumosim
