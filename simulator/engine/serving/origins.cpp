#include "engine/serving/origins.hpp"

#include <set>

namespace kumosim {

std::vector<Place> origins_of(const Platform& platform, const InvocationPlan& plan, const Placement& placement) {
  std::vector<Place> origins = plan.origins;
  if (plan.origin == InvocationPlan::Origin::site) {
    for (const NodeId node : platform.sites[placement.site].nodes) origins.push_back(platform.place_of(node));
  }
  if (plan.origin != InvocationPlan::Origin::group) return origins;
  std::set<std::size_t> seen;
  for (const Replica& replica : placement.replicas) {
    for (const Binding& binding : replica.bindings) {
      if (!binding.device.valid()) continue;
      const NodeId node = platform.devices[binding.device].node;
      if (seen.insert(node).second) origins.push_back(platform.place_of(node));
    }
  }
  return origins;
}

}  // namespace kumosim
