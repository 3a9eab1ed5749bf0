#include "cli/cli.hpp"
#include "policy/placement.hpp"

namespace {

using namespace kumosim;

class Cheapest final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    return place_at_lowest(cluster.candidates(request),
                           [](const Placement& candidate) { return candidate.metrics.price; });
  }
};

const Registered<Cheapest> entry("cheapest", "The lowest price, whatever the user asked to minimise.");

}  // namespace

int main(int argc, char** argv) { return run_cli(argc, argv); }
