#include "core/instants.hpp"
#include "policy/queueing/bookings.hpp"

namespace kumosim {
namespace {

/// Every request is booked when it arrives, at the earliest time that delays no other. After any end each booking in
/// turn is pulled forward as far as it can be.
class Conservative final : public QueuePolicy {
public:
  void declare(Value& settings) override {
    settings.key("depth", "`conservative`: how many waiting requests hold bookings; the rest wait behind them.",
                 [&](Value& value) { value.count(depth_, 1); });
  }

  void begin(const Planner& planner) override { booker_ = std::make_unique<Booker>(planner); }

  void note(double now, const Holding& holding, int sign) override {
    const double until = holding.until == now ? now + Booker::length_of(0) : holding.until;
    booker_->calendar().note(now, holding, until, sign);
    has_ends_ |= sign < 0;
  }

  void schedule(Queue& queue) override {
    const double now = queue.cluster().now;
    Calendar& calendar = booker_->calendar();
    calendar.catch_up(now);
    if (queue.news().is_upset || calendar.is_overbooked() || is_before(first_start_, now)) {
      bookings_.clear();
      calendar.reset();
    } else if (queue.news().is_rearranged) {
      drop_those_out_of_order(queue);
    }
    declined_.clear();
    if (std::exchange(has_ends_, false)) pull_forward(queue, now);
    do {
      book_the_rest(queue, now);
    } while (start_due(queue, now));
  }

  [[nodiscard]] std::set<ResourceId> booked() const override {
    std::set<ResourceId> resources;
    for (const Booking& booking : bookings_) {
      if (booking.start != infinity) booker_->calendar().add_resources(*booking.amounts, resources);
    }
    return resources;
  }

  [[nodiscard]] double next_look() const override { return first_start_; }

private:
  /// A request that has come to stand before others is booked before them.
  void drop_those_out_of_order(const Queue& queue) {
    std::size_t kept = 0;
    queue.line().visit(0, [&](const Waiting& job) {
      const bool is_in_place = kept < bookings_.size() && bookings_[kept].job.id == job.id;
      kept += is_in_place ? 1 : 0;
      return is_in_place;
    });
    if (kept + 1 < bookings_.size()) booker_->calendar().expect_releases();
    for (Booking& booking : std::span(bookings_).subspan(kept)) booker_->cancel(booking);
    has_ends_ |= kept < bookings_.size();
    bookings_.resize(kept);
  }

  void pull_forward(Queue& queue, double now) {
    const std::size_t version = booker_->calendar().version();
    if (version == pulled_at_) return;
    pulled_at_ = version;
    booker_->calendar().begin_pass();
    const std::size_t waiting = queue.line().size();
    first_start_ = infinity;
    const Booking* last = nullptr;
    for (Booking& booking : bookings_) {
      if (!declined_.empty() && declined_.contains(booking.job.id)) continue;
      booker_->advance(queue, booking, now, last);
      last = &booking;
      first_start_ = std::min(first_start_, booking.start);
    }
    if (queue.line().size() == waiting) return;
    std::erase_if(bookings_, [&](const Booking& booking) { return queue.has_left(booking.job); });
    pull_forward(queue, now);
  }

  void book_the_rest(Queue& queue, double now) {
    if (bookings_.empty()) first_start_ = infinity;
    queue.line().visit(bookings_.size(), [&](const Waiting& job) {
      if (bookings_.size() >= depth_) return false;
      Booking booking = booker_->open(queue, job);
      booker_->advance(queue, booking, now);
      booker_->squeeze_in(queue, booking, bookings_);
      if (queue.has_left(job)) return true;
      first_start_ = std::min(first_start_, booking.start);
      bookings_.push_back(std::move(booking));
      return true;
    });
  }

  /// Returns whether any was due.
  bool start_due(Queue& queue, double now) {
    if (is_before(now, first_start_)) return false;
    first_start_ = infinity;
    bool is_room_left = false;
    for (Booking& booking : bookings_) {
      if (is_before(now, booking.start)) {
        first_start_ = std::min(first_start_, booking.start);
        continue;
      }
      const RequestId id = booking.job.id;
      const bool has_started = booker_->start(queue, booking);
      is_room_left |= !has_started;
      if (queue.has_left(booking.job)) {
        booking.job.id = {};
      } else {
        declined_.insert(id);
      }
    }
    std::erase_if(bookings_, [](const Booking& booking) { return !booking.job.id.valid(); });
    if (is_room_left) pull_forward(queue, now);
    if (!declined_.empty()) pulled_at_ = 0;
    return true;
  }

  std::size_t depth_ = unlimited;
  std::unique_ptr<Booker> booker_;
  std::vector<Booking> bookings_;  // of the first in the line, in its order
  std::set<RequestId> declined_;   // by the placement policy when they were due, in this look
  double first_start_ = infinity;
  std::size_t pulled_at_ = 0;  // the calendar's version
  bool has_ends_ = false;
};

const Registered<Conservative> conservative_queue("conservative",
                                                  "Backfilling that never postpones any earlier request's booking.");

}  // namespace
}  // namespace kumosim
