#include "policy/placement.hpp"

namespace kumosim {
namespace {

class Nearest final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    return place_at_lowest(request, cluster, &Placement::hops);
  }
};

const Registered<Nearest> nearest_placement("nearest", "As near to its source as its limits allow.");

}  // namespace
}  // namespace kumosim
