#include "policy/placement.hpp"

namespace kumosim {
namespace {

class CloudFirst final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    return place_at_lowest(request, cluster, [&](const Placement& candidate) {
      const Platform& platform = cluster.platform();
      std::size_t depths = 0;
      for (const Replica& replica : candidate.replicas) {
        for (const Binding& binding : replica.bindings)
          depths += platform.sites[platform.devices[binding.device].site].depth;
      }
      return std::pair(depths, candidate.metrics.price);
    });
  }
};

const Registered<CloudFirst> cloud_first_placement(
    "cloud-first", "As high in the tree of uplinks as its limits allow; among equals, the cheapest.");

}  // namespace
}  // namespace kumosim
