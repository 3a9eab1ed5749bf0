#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/resources/simgrid/solver.hpp"
#include "engine/resources/transfer.hpp"

namespace kumosim {

class ReservedFlows;

/// A rate that is held for one connection alone. Its transfers follow each other, hop by hop. A circuit is one hop,
/// and so is a route that is cut through.
class Reservation {
public:
  /// A channel, and the part of a hop's bytes that it carries.
  using Carrier = std::pair<ChannelId, double>;

  /// Of bandwidth on each link of a route.
  Reservation(const Platform& platform, PreparedRoute& route, double rate, Forwarding forwarding);
  /// Of circuits. `route` has every channel that they cross.
  Reservation(PreparedRoute& route, double rate, double latency, const std::vector<Carrier>& carriers);

  [[nodiscard]] PreparedRoute& route() const { return *route_; }
  [[nodiscard]] bool is_circuit() const { return is_circuit_; }
  [[nodiscard]] double circuit_latency() const { return circuit_latency_; }

private:
  friend ReservedFlows;

  /// It stands in a line while it sends.
  struct Hop : InLine {
    Line<Transfer> transfers;  // the first is being sent
    SmallVector<Carrier, 1> carriers;
    ReservedFlows* owner = nullptr;
    Reservation* reservation = nullptr;
    ChannelId channel;         // its first
    SimGridSolver::Work work;  // only without shortcuts
    double rate = 0;
    double since = 0;
    double queued_bytes = 0;
    Agenda::Handle end;

    void finish();
    void end_in_simgrid();
  };

  PreparedRoute* route_;
  double rate_;
  double circuit_latency_ = 0;
  bool is_circuit_ = false;
  bool is_leftover_ = false;
  std::vector<Hop> hops_;
};

/// Sends transfers through reservations. A trace that falls below what is reserved slows them, in mid-transfer too.
/// Leftovers, the transfers of a reservation that has been given up, get what those of all others leave of each link.
class ReservedFlows {
public:
  /// With `simgrid`, that sends every hop.
  ReservedFlows(const Platform& platform, Links& links, Agenda& agenda, SimGridSolver* simgrid, Observer& observer,
                TransferSent sent);

  void start(Transfer& transfer);
  /// Returns the bytes that had not crossed the last hop.
  double cancel(Transfer& transfer);
  void give_up(Reservation& reservation);
  /// Call when a channel's rate or reservations have changed.
  void refresh(ChannelId channel);

  /// The first channel that a transfer has not left behind, or none for one that needs all of its route.
  [[nodiscard]] static ChannelId first_needed(const Transfer& transfer);
  /// When a transfer that joined at `start` would have sent its last byte, behind those that are there now.
  [[nodiscard]] double forecast(const Reservation& reservation, double bytes, double start) const;
  [[nodiscard]] bool is_stalled() const;
  void add_carried(std::vector<double>& channel_bytes) const;
  [[nodiscard]] std::size_t simgrid_flows() const { return simgrid_flows_; }

private:
  using Hop = Reservation::Hop;
  friend Hop;
  struct Traffic {
    double carried = 0;  // by hops that have ended
    // Bits a second that are being sent, if nothing holds them back.
    Amount reserved = 0;
    Amount leftover = 0;
  };

  void join(Transfer& transfer, std::uint32_t hop);
  void begin_first(Hop& hop);
  void line_up(Hop& hop);
  Line<Hop>& line_for(const Hop& hop);
  void count(const Hop& hop, int sign);
  void spread_change(const Hop& hop);
  void set_rate(Hop& hop);
  void follow_change(Hop& hop);
  void end_first(Hop& hop, double unsent);
  void finish(Hop& hop);
  [[nodiscard]] double rate_of(const Reservation& reservation, const Hop& hop) const;
  [[nodiscard]] double share_for_leftovers(ChannelId channel) const;
  [[nodiscard]] double unsent_of_first(const Hop& hop) const;

  const Platform& platform_;
  Links& links_;
  Agenda& agenda_;
  SimGridSolver* simgrid_;
  std::size_t simgrid_flows_ = 0;
  Observer& observer_;
  bool reports_sending_;
  TransferSent sent_;
  Line<Hop> sending_;                                          // over channels that have no trace
  std::unordered_map<std::size_t, Line<Hop>> sending_traced_;  // by channel
  Line<Hop> sending_leftovers_;
  Line<Hop> sending_through_traced_;  // over several channels, of which some have a trace
  std::vector<Traffic> traffic_;      // by channel; empty until something is sent
};

}  // namespace kumosim
