#include "policy/placement.hpp"

namespace kumosim {
namespace {

class Optimal final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    return place_at_best(request, cluster);
  }
};

const Registered<Optimal> optimal_placement("optimal", "Each request at its own best, given those placed before it.");

}  // namespace

Decision place_at_best(const Request& request, const ClusterView& cluster) {
  return {cluster.best(request).placement, {}, false};
}

}  // namespace kumosim
