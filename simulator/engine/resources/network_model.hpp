#pragma once

#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "engine/kernel/object_pool.hpp"
#include "engine/resources/reserved_flows.hpp"
#include "engine/resources/shared_flows.hpp"
#include "engine/usage.hpp"
#include "model/health.hpp"

namespace kumosim {

/// Carries transfers over links. It knows nothing of failures: whoever has started a transfer cancels it when it is
/// cut.
class NetworkModel {
public:
  NetworkModel(const Platform& platform, Agenda& agenda, Observer& observer, bool shortcuts);

  /// The result lasts for the run.
  PreparedRoute& prepare(const Route& route);

  /// Over what reservations leave. `done` is never called from within this.
  Transfer* start(PreparedRoute& route, double bytes, const Completion<TransferEnd>& done);
  Transfer* start(Reservation& reservation, double bytes, const Completion<TransferEnd>& done);
  /// Returns the bytes that were still to be sent.
  double cancel(Transfer* transfer);

  /// Whether its last byte has left, so that only the latency is to come.
  [[nodiscard]] static bool is_sent(const Transfer* transfer) { return transfer->state == Transfer::State::sent; }
  /// Whether it no longer needs its sender.
  [[nodiscard]] static bool has_left(const Transfer* transfer);
  /// Whether a link that it still needs is down.
  [[nodiscard]] static bool is_cut(const Transfer* transfer, const Health& health);

  /// When a transfer that began at `start` would arrive, beside or behind those that are under way now.
  [[nodiscard]] double forecast(const PreparedRoute& route, double bytes, double start) const;
  [[nodiscard]] double forecast(const Reservation& reservation, double bytes, double start) const;

  /// Takes (+1) or gives back (-1) the bandwidth among the claims.
  void reserve(const Claims& claims, int sign) { links_.reserve(claims, sign); }
  /// Its bandwidth is free for others, and its transfers are leftovers from now on.
  void give_up(Reservation& reservation) { reserved_.give_up(reservation); }
  /// Whether reservations leave nothing of it.
  [[nodiscard]] bool is_booked_out(ChannelId channel) const { return links_.is_booked_out(channel); }
  [[nodiscard]] ChannelLoad load_of(ChannelId channel) const { return shared_.load_of(channel); }
  /// Whether a transfer waits for a trace to rise.
  [[nodiscard]] bool is_stalled() const { return shared_.is_stalled() || reserved_.is_stalled(); }
  [[nodiscard]] double next_change() const { return links_.next_change(); }
  void measure(Usage& usage);
  [[nodiscard]] std::size_t simgrid_flows() const { return shared_.simgrid_flows() + reserved_.simgrid_flows(); }
  /// On which the devices can run their work too.
  [[nodiscard]] SimGridSolver& simgrid() { return simgrid_; }
  void prefetch_route(const PreparedRoute* route, int depth) const {
    if (depth == 0) prefetch(route, 0);
    if (depth == 1) shared_.prefetch_channels(*route);
  }

private:
  friend Transfer;
  struct RouteHash {
    std::size_t operator()(const Route& route) const {
      std::size_t hash = 0;
      for (const std::size_t channel : route) boost::hash_combine(hash, channel);
      return hash;
    }
  };

  Transfer& new_transfer(PreparedRoute& route, Reservation* reservation, double bytes,
                         const Completion<TransferEnd>& done);
  void prepare_for_tcp(PreparedRoute& route) const;
  void refresh(ChannelId channel);
  [[nodiscard]] double connecting_time(const PreparedRoute& route) const;
  void send_shared(Transfer& transfer);
  void shared_sent(Transfer& transfer, TransferEnd end);
  void sent(Transfer& transfer, TransferEnd end);
  [[nodiscard]] double delay(const PreparedRoute& route, const Reservation* reservation, double bytes) const;

  const Platform& platform_;
  Agenda& agenda_;
  Observer& observer_;
  bool reports_sending_;
  ObjectPool<Transfer> transfers_;
  std::unordered_map<Route, PreparedRoute, RouteHash> routes_;
  Links links_;
  SimGridSolver simgrid_;
  SharedFlows shared_;
  ReservedFlows reserved_;
};

}  // namespace kumosim
