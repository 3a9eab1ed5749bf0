#include "policy/placement.hpp"
#include "policy/rearrangement.hpp"

namespace kumosim {
namespace {

class MakeRoom final : public PlacementPolicy {
public:
  void declare(Value& settings) override {
    settings.key("effort", "`make-room`: scales the search for each request; 1 is a few seconds at most.", effort_,
                 Unit::number);
  }

  Decision place(const Request& request, const ClusterView& cluster) override {
    Decision direct = place_at_best(request, cluster);
    if (direct.placement || !cluster.may_move) return direct;
    const std::vector<RequestId> others = competitors(request, cluster);
    // Staying out costs more than moving everybody.
    const auto staying_out = static_cast<double>(others.size() + 2);
    Rearrangement problem(cluster);
    for (const RequestId id : others) problem.add_running(id, [](const Placement&) { return 1.0; });
    problem.add_newcomer(request, staying_out, [](const Placement&) { return 0.0; });
    std::vector<Move> moves = problem.solve(effort_).moves;
    if (moves.empty() || moves.back().request != request.id) return Decision::wait();
    Decision decision = Decision::place(std::move(moves.back().to));
    moves.pop_back();
    decision.moves = std::move(moves);
    return decision;
  }

private:
  /// In a forest of uplinks, only deployments under the same root can be in the way.
  static std::vector<RequestId> competitors(const Request& request, const ClusterView& cluster) {
    const Platform& platform = cluster.platform();
    const auto root = [&](SiteId site) {
      while (platform.sites[site].parent.valid()) site = platform.sites[site].parent;
      return site;
    };
    std::vector<RequestId> found;
    for (const RequestId id : cluster.running) {
      const Deployment& other = cluster.deployments[id];
      if (other.is_movable() &&
          (!platform.spec->links.empty() || root(other.placement.site) == root(request.source.site)))
        found.push_back(id);
    }
    return found;
  }

  double effort_ = 1;
};

const Registered<MakeRoom> make_room_placement(
    "make-room", "As optimal; if nothing fits, moves as few others as it can, within their limits.");

}  // namespace
}  // namespace kumosim
