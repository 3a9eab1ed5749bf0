#pragma once

#include <algorithm>
#include <vector>

#include "model/names.hpp"
#include "model/placement.hpp"

namespace kumosim {

/// Which devices and links work. A part can be down for several reasons at once, and is up when none is left.
class Health {
public:
  explicit Health(const Platform& platform)
      : platform_(platform),
        device_faults_(platform.devices.size()),
        link_faults_(platform.links.size()),
        node_faults_(platform.nodes.size()) {}

  [[nodiscard]] bool up(DeviceId device) const { return faults_ == 0 || device_faults_[device] == 0; }
  [[nodiscard]] bool up(LinkId link) const { return faults_ == 0 || link_faults_[link] == 0; }
  [[nodiscard]] bool up(NodeId node) const { return faults_ == 0 || node_faults_[node] == 0; }
  /// For a place that may be a whole site.
  [[nodiscard]] bool up_or_none(NodeId node) const { return !node.valid() || up(node); }
  /// Whether all its devices are up.
  [[nodiscard]] bool is_whole(NodeId node) const {
    return all_up() || std::ranges::all_of(platform_.nodes[node].devices, [&](DeviceId device) { return up(device); });
  }
  [[nodiscard]] bool all_up() const { return faults_ == 0; }
  [[nodiscard]] bool carries(const Route& route) const;
  /// Whether all its devices, routes and circuits are up.
  [[nodiscard]] bool works(const Replica& replica) const;
  [[nodiscard]] bool works(const Placement& placement) const;
  /// Counts changes, so that cached routes can tell when they are stale.
  [[nodiscard]] std::size_t version() const { return version_; }

  struct Touched {
    std::vector<NodeId> nodes;
    std::vector<DeviceId> devices;
    std::vector<LinkId> links;
  };
  /// Fails or repairs a part with all that it holds and all links that end at it.
  Touched set(const Part& part, bool failed);

private:
  void collect_cables(FabricId fabric, std::size_t vertex, Touched& touched) const;
  void collect(const Place& place, Touched& touched) const;

  const Platform& platform_;
  std::vector<int> device_faults_;
  std::vector<int> link_faults_;
  std::vector<int> node_faults_;
  int faults_ = 0;
  std::size_t version_ = 0;
};

/// Whether a replica of a request has all that it needs to serve. If its invocations come from other places than the
/// source, they bring routes of their own for its shared flows from and to there.
bool serves(const Workload& workload, const Health& health, const Request& request, const Replica& replica);

}  // namespace kumosim
