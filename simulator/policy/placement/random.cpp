#include "policy/placement.hpp"

namespace kumosim {
namespace {

class AtRandom final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    std::vector<Placement> candidates = cluster.candidates(request);
    if (candidates.empty()) return Decision::wait();
    const auto is_overloaded = [](const Placement& candidate) { return candidate.metrics.overload > 0; };
    if (!std::ranges::all_of(candidates, is_overloaded)) std::erase_if(candidates, is_overloaded);
    return Decision::place(candidates[cluster.random.child(request.id).below(candidates.size())]);
  }
};

const Registered<AtRandom> random_placement("random", "Any candidate, with equal chance.");

}  // namespace
}  // namespace kumosim
