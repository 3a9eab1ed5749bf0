#pragma once

#include <memory>
#include <span>

#include "engine/resources/links.hpp"

namespace kumosim {

/// Work whose shares and ends SimGrid finds, on the platform as its hosts and links. SimGrid's clock is brought up to
/// the agenda's whenever work changes, and its next end is an entry on the agenda.
///
/// It is all that the rest of the engine sees of SimGrid, which is not started until there is work.
class SimGridSolver {
public:
  using Work = Id<struct WorkTag>;

  /// How a piece of work shares with others, and what it makes of its share.
  struct Pace {
    double weight = 1;        ///< shares are in proportion to this
    double bound = infinity;  ///< of its share: in bytes a second, or as a part of its host
    double factor = 1;        ///< its progress for each unit of its share; 0 holds it still
  };

  SimGridSolver(const Platform& platform, const Links& links, Agenda& agenda);
  SimGridSolver(const SimGridSolver&) = delete;
  SimGridSolver& operator=(const SimGridSolver&) = delete;
  ~SimGridSolver();

  // New work stands still until it is set. `ended` may be called from within any of these methods, and must only take
  // note. The work then still has to be removed.

  /// Over what reservations leave of some channels. One that stands n times gives n times the flow's share.
  Work add_flow(std::span<const ChannelId> there, std::span<const ChannelId> back, const Call& ended);
  /// Over a reservation or a circuit that has this rate, from a channel on.
  Work add_reserved_flow(ChannelId channel, double rate, bool is_circuit, const Call& ended);
  /// On all of a device, or else on the reservation that `seat` tells from others.
  Work add_run(DeviceId device, const void* seat, const Call& ended);
  /// It makes no difference to work that has ended.
  void set(Work work, const Pace& pace, double left);
  void remove(Work work);

  double left(Work work);
  [[nodiscard]] bool has_ended(Work work) const;
  /// The progress a second that it made last.
  [[nodiscard]] double last_rate(Work work) const;

private:
  class State;
  State& state();

  const Platform& platform_;
  const Links& links_;
  Agenda& agenda_;
  std::unique_ptr<State> state_;
};

}  // namespace kumosim
