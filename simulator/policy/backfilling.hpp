#pragma once

#include <map>

#include "policy/queue.hpp"

namespace kumosim {

/// The first `protect` waiting requests each hold a booking: devices and circuits from a stated time. A request
/// starts early only on what no booking needs while it is expected to run, so a booking is never postponed unless
/// a request outlasts its estimate or a part fails.
class Backfilling : public QueuePolicy {
public:
  std::vector<Move> schedule(const QueueView& queue) final;
  [[nodiscard]] std::set<ResourceId> booked() const final;
  [[nodiscard]] double next_look() const final;

protected:
  /// `depth` is how many waiting requests are considered at all.
  Backfilling(std::size_t protect, std::size_t depth) : protect_(protect), depth_(depth) {}

  std::size_t protect_;
  std::size_t depth_;

private:
  struct Booking {
    double start;
    double end;
    Place source;
    Placement placement;
  };
  class Pass;

  std::map<RequestId, Booking> bookings_;
  std::size_t health_version_ = 0;
};

}  // namespace kumosim
