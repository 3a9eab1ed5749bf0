#include "policy/placement.hpp"

namespace kumosim {
namespace {

class BestFit final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    return place_at_lowest(request, cluster, [&](const Placement& candidate) {
      double left = 0;
      for (const Claim& claim : candidate.claims) {
        if (!cluster.platform().resources.device(claim.resource).valid()) continue;
        left += static_cast<double>(cluster.ledger.free(claim.resource) - claim.amount) /
                static_cast<double>(cluster.planner.empty_ledger().free(claim.resource));
      }
      return left;
    });
  }
};

const Registered<BestFit> best_fit_placement(
    "best-fit", "The candidate whose devices are left with the least room; use with the best-fit mapping.");

}  // namespace
}  // namespace kumosim
