#include "model/placement.hpp"

#include <algorithm>
#include <cmath>

namespace kumosim {

namespace {

bool stays(const Binding& one, const Binding& other, const Platform& platform) {
  if (!one.device.valid() || !other.device.valid()) return true;
  return one.variant == other.variant && platform.devices[one.device].site == platform.devices[other.device].site;
}

}  // namespace

bool Replica::is_move_from(const Replica& before, const Platform& platform) const {
  return !std::ranges::equal(bindings, before.bindings,
                             [&](const Binding& a, const Binding& b) { return stays(a, b, platform); });
}

std::size_t Placement::count_moved(const Placement& before, const Platform& platform) const {
  std::size_t moved = 0;
  for (std::size_t replica = 0; replica < replicas.size(); ++replica) {
    const auto& bindings = replicas[replica].bindings;
    for (std::size_t instance = 0; instance < bindings.size(); ++instance)
      moved += stays(bindings[instance], before.replicas[replica].bindings[instance], platform) ? 0 : 1;
  }
  return moved;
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

std::size_t circuits_needed(const Flow& flow, const Fabric& fabric) {
  return static_cast<std::size_t>(std::clamp(std::ceil(flow.bandwidth / fabric.circuit_rate() - 1e-9), 1.0, 4096.0));
}

const Fabric* circuit_fabric_of(const Platform& platform, const TaskGraph& graph, const Replica& replica,
                                std::size_t connection) {
  const Connection& joined = graph.connections[connection];
  if (platform.fabrics.empty() || joined.has_source()) return nullptr;
  return platform.circuit_fabric(replica.bindings[joined.from].device, replica.bindings[joined.to].device);
}

double reload_time(const Platform& platform, const Replica& after, const Replica& before) {
  double time = 0;
  for (std::size_t i = 0; i < after.bindings.size(); ++i) {
    const Binding& binding = after.bindings[i];
    const bool stays = before.bindings.size() == after.bindings.size() && before.bindings[i] == binding;
    if (!binding.device.valid() || stays) continue;
    const DeviceType& device = platform.type_of(binding.device);
    time = std::max(time, device.clear_time + device.load_time);
  }
  return time;
}

double pace_of(const Platform& platform, const Placement& placement) {
  double pace = infinity;
  for (const Replica& replica : placement.replicas) {
    for (const Binding& binding : replica.bindings) pace = std::min(pace, platform.type_of(binding.device).speed);
  }
  return pace;
}

double loading_of(const Platform& platform, const TaskGraph& graph, const Placement& placement) {
  double longest = 0;
  for (const Replica& replica : placement.replicas) {
    for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
      const Binding& binding = replica.bindings[instance];
      const DeviceType& device = platform.type_of(binding.device);
      const double of_task = graph.task_of(instance).variants[binding.variant].load_time;
      longest = std::max(longest, device.clear_time + device.load_time + of_task);
    }
  }
  return longest;
}

double expected_stay(const Platform& platform, const TaskGraph& graph, const Placement& placement, double estimate) {
  if (!graph.is_gang) return estimate;
  return loading_of(platform, graph, placement) + estimate / pace_of(platform, placement);
}

}  // namespace kumosim
