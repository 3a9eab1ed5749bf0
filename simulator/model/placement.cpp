#include "model/placement.hpp"

#include <algorithm>

namespace kumosim {

bool Placement::is_move_from(const Placement& before, const Platform& platform) const {
  return !std::ranges::equal(bindings, before.bindings, [&](const Binding& a, const Binding& b) {
    if (!a.device.valid() || !b.device.valid()) return true;
    return a.variant == b.variant && platform.devices[a.device].site == platform.devices[b.device].site;
  });
}

Ends ends_of(const Platform& platform, const Application& application, const Placement& placement,
             std::size_t connection, const Place& source) {
  const std::size_t replica = application.serving.replicas == 1 ? 0 : connection / application.graph.connections.size();
  const Connection& joined = application.graph.connections[connection - replica * application.graph.connections.size()];
  const auto place = [&](InstanceId instance) {
    return instance.valid()
               ? platform.place_of(placement.bindings[replica * application.graph.instances.size() + instance].device)
               : source;
  };
  return {application.graph.flows[joined.flow], place(joined.from), place(joined.to)};
}

}  // namespace kumosim
