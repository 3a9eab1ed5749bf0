#include "policy/placement.hpp"
#include "policy/rearranging/rearrangement.hpp"
#include "policy/rearranging/trial.hpp"

namespace kumosim {
namespace {

class MakeRoom final : public PlacementPolicy {
public:
  void declare(Value& settings) override {
    settings.key("effort", "`make-room`: scales the search for each request; 1 is a few seconds at most.",
                 terms_.effort, Unit::number);
  }

  Decision place(const Request& request, const ClusterView& cluster) override {
    Decision direct = place_at_best(request, cluster);
    if (direct.placement || !cluster.may_move) return direct;
    const std::vector<RequestId> others = competitors(request, cluster);
    // Staying out costs more than moving everybody.
    const auto staying_out = static_cast<double>(2 * others.size() + 2);
    Rearrangement problem(cluster, terms_);
    for (const RequestId id : others) problem.add_running(id);
    problem.add_newcomer(request, staying_out);
    Rearrangement::Result result = problem.solve();
    if (result.moves.empty() || result.moves.back().request != request.id) return give_up(result.is_proven());
    const Placement room = std::move(result.moves.back().to);
    result.moves.pop_back();
    Trial trial(cluster, terms_);
    trial.make(result.moves);
    std::optional<Placement> placement = take_room(request, room, {others.begin(), others.end()}, cluster, trial);
    if (!placement) return give_up(false);
    Decision decision = Decision::place(std::move(*placement));
    decision.placement->is_cut_short |= !result.is_proven();
    decision.moves = trial.moves();
    return keeps_limits(request, decision, cluster) ? decision : give_up(false);
  }

private:
  static Decision give_up(bool is_proven) {
    Decision decision = Decision::wait();
    decision.is_cut_short = !is_proven;
    return decision;
  }

  /// The request's best in the room that has been made. While the load there breaks its limits, tenants are moved off.
  static std::optional<Placement> take_room(const Request& request, Placement room, const std::set<RequestId>& movable,
                                            const ClusterView& cluster, Trial& trial) {
    // With so much more load the room's parts are overloaded, and so everybody's last choice.
    Claims deterrent;
    for (const ResourceId part : trial.shared_parts(request.id, room)) deterrent.push_back({part, gauge_amount(1e3)});
    const auto best = [&] {
      std::optional<Placement> placement = cluster.planner.best(request, trial.ledger()).placement;
      cluster.planner.assess(request, trial.ledger(), room);
      return placement || !request.accepts(room.metrics) ? placement : room;
    };
    std::optional<Placement> placement = best();
    if (placement) return placement;
    const std::set<RequestId> tenants = trial.neighbours_of(deterrent);
    deterrent.insert(deterrent.end(), room.claims.begin(), room.claims.end());
    for (const RequestId id : tenants) {
      if (placement || !movable.contains(id)) continue;
      const std::optional<Placement> elsewhere = trial.best_beside_others(id, deterrent).placement;
      if (!elsewhere || elsewhere->metrics.overload > 0) continue;
      trial.make({{id, *elsewhere}});
      placement = best();
    }
    return placement;
  }

  static bool keeps_limits(const Request& request, const Decision& decision, const ClusterView& cluster) {
    std::vector<Move> all = decision.moves;
    all.push_back({request.id, decision.placement.value()});
    assess_together(all, cluster);
    return std::ranges::all_of(all, [&](const Move& move) {
      const Deployment& deployment = cluster.deployments[move.request];
      const bool stays = move.request != request.id && !move.to.is_move_from(deployment.placement, cluster.platform());
      return stays || deployment.request.accepts(move.to.metrics);
    });
  }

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

  Terms terms_{.weights = {}, .move = 1, .each_task = 1e-4};
};

const Registered<MakeRoom> make_room_placement(
    "make-room", "As optimal; if nothing fits, moves as few others as it can, within their limits.");

}  // namespace
}  // namespace kumosim
