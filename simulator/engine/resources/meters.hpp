#pragma once

#include <vector>

#include "engine/usage.hpp"
#include "model/health.hpp"

namespace kumosim {

/// The integral of a level over time.
struct Meter {
  double level = 0;
  double since = 0;
  double area = 0;

  [[nodiscard]] double at(double now) const { return area + level * (now - since); }
  void set(double now, double to) { *this = {to, now, at(now)}; }
};

/// For how long devices and nodes have been down.
class Downtimes {
public:
  Downtimes(const Platform& platform, const Health& health) : platform_(platform), health_(health) {}

  /// Call when parts have failed or recovered.
  void update(double now, const Health::Touched& touched) {
    devices_.resize(platform_.devices.size());
    nodes_.resize(platform_.nodes.size());
    for (const DeviceId id : touched.devices) devices_[id].set(now, health_.up(id) ? 0 : 1);
    for (const NodeId id : touched.nodes) nodes_[id].set(now, health_.up(id) ? 0 : 1);
  }

  void measure(double now, Usage& usage) const {
    usage.device_down.resize(platform_.devices.size());
    usage.node_down.resize(platform_.nodes.size());
    for (std::size_t id = 0; id < devices_.size(); ++id) usage.device_down[id] = devices_[id].at(now);
    for (std::size_t id = 0; id < nodes_.size(); ++id) usage.node_down[id] = nodes_[id].at(now);
  }

private:
  const Platform& platform_;
  const Health& health_;
  std::vector<Meter> devices_;  // empty until something fails
  std::vector<Meter> nodes_;
};

}  // namespace kumosim
