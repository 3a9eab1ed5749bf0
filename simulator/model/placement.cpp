#include "model/placement.hpp"

#include <algorithm>

namespace kumosim {

bool Replica::is_move_from(const Replica& before, const Platform& platform) const {
  return !std::ranges::equal(bindings, before.bindings, [&](const Binding& a, const Binding& b) {
    if (!a.device.valid() || !b.device.valid()) return true;
    return a.variant == b.variant && platform.devices[a.device].site == platform.devices[b.device].site;
  });
}

bool Placement::is_move_from(const Placement& before, const Platform& platform) const {
  return !std::ranges::equal(replicas, before.replicas,
                             [&](const Replica& a, const Replica& b) { return !a.is_move_from(b, platform); });
}

Ends ends_of(const Platform& platform, const TaskGraph& graph, const Replica& replica, std::size_t connection,
             const Place& source) {
  const Connection& joined = graph.connections[connection];
  const auto place = [&](InstanceId instance) {
    return instance.valid() ? platform.place_of(replica.bindings[instance].device) : source;
  };
  return {graph.flows[joined.flow], place(joined.from), place(joined.to)};
}

}  // namespace kumosim
