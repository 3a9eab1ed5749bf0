#pragma once

#include <span>
#include <vector>

#include "model/workload.hpp"

namespace kumosim {

/// Where one instance runs. Only a spare that has been used up has no device.
struct Binding {
  DeviceId device;
  std::uint32_t variant = 0;

  bool operator==(const Binding&) const = default;
};

using Route = SmallVector<ChannelId, 4>;

/// A slot of an STDM fabric, held from one board to another.
struct HeldCircuit {
  FabricId fabric;
  std::uint32_t connection = 0;
  std::uint32_t slot = 0;  ///< lane * 64 + slot
  std::vector<std::uint32_t> arcs;
};

/// Devices and routes for a request, what they reserve, and what they give. Bindings and routes are listed replica by
/// replica, in the order of the application's instances and connections.
struct Placement {
  SiteId site;
  std::uint32_t hops = 0;  ///< links between the source's site and this one
  SmallVector<Binding, 1> bindings;
  Route channels;  ///< all routes, end to end
  SmallVector<std::uint32_t, 2> route_ends;
  std::vector<HeldCircuit> circuits;
  Claims claims;
  Metrics metrics;

  [[nodiscard]] std::span<const ChannelId> route(std::size_t connection) const {
    const std::size_t first = connection == 0 ? 0 : route_ends[connection - 1];
    return {channels.data() + first, route_ends[connection] - first};
  }
  /// Whether the user would call the change a move: another site or variant, not just another device.
  [[nodiscard]] bool is_move_from(const Placement& before, const Platform& platform) const;
};

/// The two ends of a placement's connection.
struct Ends {
  const Flow& flow;
  Place from;
  Place to;
};
Ends ends_of(const Platform& platform, const Application& application, const Placement& placement,
             std::size_t connection, const Place& source);

enum class Status : std::uint8_t { pending, waiting, running, down, departed, rejected, lost };

/// A request, and what has become of it so far.
struct Deployment {
  Request request;  ///< its source and application follow moves and fallbacks
  Status status = Status::pending;
  bool moving = false;
  double expected_end = infinity;
  Placement placement;

  [[nodiscard]] bool is_movable() const { return status == Status::running && !moving; }
};

}  // namespace kumosim
