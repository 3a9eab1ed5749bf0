#include "policy/placement.hpp"

namespace kumosim {
namespace {

class BestFit final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    const Platform& platform = cluster.platform();
    if (!scale_) scale_.emplace(platform);
    return place_at_lowest(request, cluster, [&](const Placement& candidate) {
      const auto free = [&](DeviceId device, std::size_t dimension) {
        return cluster.ledger.free(device)[dimension] - amount_of(candidate.claims, ResourceIds::of(device, dimension));
      };
      double left = 0;
      for (const NodeId node : nodes_of(platform, candidate.claims)) left += scale_->of(platform, node, free);
      return left;
    });
  }

private:
  std::optional<RoomScale> scale_;
};

const Registered<BestFit> best_fit_placement(
    "best-fit", "The candidate whose nodes are left with the least room; use with the best-fit mapping.");

}  // namespace
}  // namespace kumosim
