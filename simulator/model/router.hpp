#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "model/health.hpp"
#include "model/shortest_paths.hpp"

namespace kumosim {

/// Where a request may run. By default: at its source's ancestors in a tree of uplinks, anywhere in other graphs.
enum class Reach { automatic, ancestors, any };

/// Finds the packet routes between places, round whatever has failed.
class Router {
public:
  struct Reachable {
    SiteId site;
    std::uint32_t hops;
    double latency = 0;  ///< no way there has less
  };
  using Sites = SmallVector<Reachable, 4>;

  Router(const Platform& platform, const Health& health, Reach reach);

  /// The sites with devices at which a request from this source may run, nearest first.
  [[nodiscard]] Sites sites_in_reach(SiteId source) const;
  [[nodiscard]] bool reaches_anywhere() const { return anywhere_; }
  /// Nothing if no route works.
  [[nodiscard]] std::optional<Reachable> reach(SiteId from, SiteId to) const;
  /// Appends the channels from one place to another, or returns false if no route works. Requests may be spread over
  /// equal paths.
  bool append(RequestId request, const Place& from, const Place& to, Route& route) const;
  /// The same for a connection of a placement. A source node that holds one of its boards enters by the fabric.
  bool append(RequestId request, const Ends& ends, const Placement& placement, Route& route) const;
  /// The same from one site's switch to another's.
  bool append_sites(SiteId from, SiteId to, Route& route) const;
  /// Whether it is in a network that may have several paths between two ends.
  [[nodiscard]] bool may_go_round(ChannelId channel) const;
  /// The shortest routes that differ from this one only there, and whose channels there are open.
  [[nodiscard]] std::vector<Route> routes_like(const Ends& ends, const Route& route, const IsOpen& is_open,
                                               std::size_t most) const;
  /// The groups of a fabric's working boards that working cables join, the largest first.
  [[nodiscard]] const std::vector<std::vector<DeviceId>>& islands(FabricId fabric) const;

private:
  /// What is known of a fabric that has lost cables.
  struct Damage {
    std::vector<bool> cable_is_up;
    std::map<std::size_t, Topology::Distances> distances;  // by the board that they are to
    std::vector<std::vector<DeviceId>> islands;
  };

  Damage& damage_of(FabricId fabric) const;
  bool append_middle(const Place& from, const Place& to, Route& route) const;
  bool append_fabric(RequestId request, const Device& from, const Device& to, Route& route) const;
  [[nodiscard]] FabricPaths::Arcs detour(RequestId request, const Device& from, const Device& to) const;
  bool append_link(LinkId link, bool forward, Route& route) const;
  [[nodiscard]] DeviceId gateway(const Place& host, DeviceId board, const Placement& placement) const;
  ShortestPaths& paths_of(FabricId fabric) const;
  void forget_stale_paths() const;

  const Platform& platform_;
  const Health& health_;
  bool anywhere_;
  std::vector<SiteId> equipped_;
  std::unique_ptr<ShortestPaths> site_paths_;     // null for a forest of uplinks
  mutable std::map<std::size_t, Damage> damage_;  // by fabric
  mutable std::map<std::size_t, std::unique_ptr<ShortestPaths>> fabric_paths_;
  mutable std::unordered_map<std::size_t, Sites> in_reach_;  // by source, if it is not just its ancestors
  mutable std::size_t health_version_ = 0;
};

/// The route from where one ends to where it began, while all links work.
Route way_back(const Platform& platform, const Route& route);

}  // namespace kumosim
