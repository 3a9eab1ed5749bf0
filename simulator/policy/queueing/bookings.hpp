#pragma once

#include "policy/queue.hpp"
#include "policy/queueing/calendar.hpp"

namespace kumosim {

/// When a waiting request is to start.
struct Booking {
  Waiting job;
  const Claims* amounts = nullptr;  ///< the same wherever it runs, or else those of its plan
  double start = infinity;          ///< infinite if it has no time
  double length = 0;
  bool is_fixed = false;  ///< in its amounts and length

  /// For one that is not fixed.
  struct Plan {
    Fit fit;
    Claims amounts;
    std::size_t tried_at = 0;  ///< the calendar's version when it was last found to fit no earlier
  };
  std::unique_ptr<Plan> plan;
};

/// Makes and moves the bookings of a calendar. A request whose amounts are fixed needs no placement until it starts.
/// For any other, the placement policy finds one in what stays free from a time on.
class Booker {
public:
  explicit Booker(const Planner& planner)
      : planner_(planner), calendar_(planner), fixed_(planner.workload().applications.size()) {}

  [[nodiscard]] const Calendar& calendar() const { return calendar_; }
  Calendar& calendar() { return calendar_; }
  /// The time that a stay takes in the calendar. One of no length still needs its turn.
  static double length_of(double stay) { return stay > 0 ? stay : 1; }

  /// It has no time yet.
  Booking open(const Queue& queue, const Waiting& job);
  /// Gives it the earliest time that there is, and never a later one than it has. `last` is the one that has just been
  /// given that, if nothing has been released since.
  void advance(Queue& queue, Booking& booking, double now, const Booking* last = nullptr);
  /// Gives a request that fits now that time, if the bookings in its way can keep theirs on other devices.
  void squeeze_in(Queue& queue, Booking& booking, std::span<Booking> others);
  /// Its room stays free.
  void cancel(Booking& booking);
  /// Starts one that is due. Returns false if the placement policy will not. It has no time afterwards.
  bool start(Queue& queue, Booking& booking);

private:
  struct Known {
    bool is_known = false;
    std::optional<Lots::Fixed> fixed;
  };

  void hold(const Booking& booking, int sign);
  void release(const Booking& booking);
  void settle(Booking& booking, double start, Fit fit);
  [[nodiscard]] std::set<double, std::greater<>> paces_of(const Request& request) const;
  std::optional<Fit> fit_at(Queue& queue, const Waiting& job, double time);
  void search(Queue& queue, Booking& booking, double now);

  const Planner& planner_;
  Calendar calendar_;
  std::vector<Known> fixed_;  // by application
};

}  // namespace kumosim
