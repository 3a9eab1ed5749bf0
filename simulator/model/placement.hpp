#pragma once

#include <vector>

#include "model/workload.hpp"

namespace kumosim {

/// Where one instance runs. Only a spare that has been used up has no device.
struct Binding {
  DeviceId device;
  std::uint32_t variant = 0;

  bool operator==(const Binding&) const = default;
};

/// The channels that data crosses from one place to another, in order.
using Route = SmallVector<ChannelId, 4>;

/// A slot of an STDM fabric, held from one board to another.
struct HeldCircuit {
  FabricId fabric;
  std::uint32_t connection = 0;
  std::uint32_t slot = 0;  ///< lane * 64 + slot
  std::vector<std::uint32_t> arcs;

  bool operator==(const HeldCircuit&) const = default;
};

/// Where one copy of an application runs: a binding for each of its instances, and a route for each connection.
struct Replica {
  SmallVector<Binding, 1> bindings;
  SmallVector<Route, 1> routes;
  ShortVector<HeldCircuit> circuits;  ///< sorted by connection

  bool operator==(const Replica&) const = default;
  /// Whether the user would call the change a move: another site or variant, not just another device.
  [[nodiscard]] bool is_move_from(const Replica& before, const Platform& platform) const;
};

/// Where all replicas of a request run, what they reserve together, and what they give.
struct Placement {
  SiteId site;             ///< the farthest that it uses
  std::uint32_t hops = 0;  ///< links between the source's site and this one
  SmallVector<Replica, 1> replicas;
  Claims claims;
  [[no_unique_address]] Metrics metrics;
  bool is_cut_short = false;  ///< the search that found it, so that there may be a better one

  [[nodiscard]] DeviceId first_device() const { return replicas[0].bindings[0].device; }
  [[nodiscard]] bool is_move_from(const Placement& before, const Platform& platform) const;
  /// The instances that have another site or variant.
  [[nodiscard]] std::size_t count_moved(const Placement& before, const Platform& platform) const;
};

/// The two ends of a replica's connection.
struct Ends {
  const Flow& flow;
  Place from;
  Place to;
};
Ends ends_of(const Platform& platform, const TaskGraph& graph, const Replica& replica, std::size_t connection,
             const Place& source);

inline const Demand& demand_of(const Platform& platform, const Task& task, const Binding& binding) {
  return task.variants[binding.variant].demands[platform.devices[binding.device].type];
}

/// The slots that each connection of a flow holds: one, or as many as its bandwidth needs.
std::size_t circuits_needed(const Flow& flow, const Fabric& fabric);

/// The STDM fabric on which a connection of a replica has its circuits, if any.
const Fabric* circuit_fabric_of(const Platform& platform, const TaskGraph& graph, const Replica& replica,
                                std::size_t connection);

/// Whether it has neither a reservation nor circuits.
inline bool is_shared_connection(const Platform& platform, const TaskGraph& graph, const Replica& replica,
                                 std::size_t connection) {
  return graph.flow_of(connection).bandwidth == 0 && circuit_fabric_of(platform, graph, replica, connection) == nullptr;
}

/// How long the devices that `after` newly uses take to be cleared and loaded.
double reload_time(const Platform& platform, const Replica& after, const Replica& before);

/// The speed at which a job goes: that of its slowest device.
double pace_of(const Platform& platform, const Placement& placement);
/// How long a job's devices take before it begins to work.
double loading_of(const Platform& platform, const TaskGraph& graph, const Placement& placement);
/// How long a request that starts there is expected to stay.
double expected_stay(const Platform& platform, const TaskGraph& graph, const Placement& placement, double estimate);

}  // namespace kumosim
