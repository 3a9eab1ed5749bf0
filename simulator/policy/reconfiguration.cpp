#include "policy/reconfiguration.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

#include "policy/rearranging/rearrangement.hpp"
#include "policy/rearranging/trial.hpp"

namespace kumosim {
namespace {

/// Groups of moves that leave or take nothing that another group does.
std::map<std::size_t, std::vector<Move>> independent_groups(std::vector<Move> moves, const ClusterView& cluster) {
  boost::disjoint_sets_with_storage<> sets(moves.size());
  std::map<ResourceId, std::size_t> first_user;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const Placement& to = moves[i].to;
    for (const Placement* end : {&cluster.deployments[moves[i].request].placement, &to}) {
      for (const Claim& claim : end->claims) sets.union_set(i, first_user.try_emplace(claim.resource, i).first->second);
    }
  }
  std::map<std::size_t, std::vector<Move>> groups;
  for (std::size_t i = 0; i < moves.size(); ++i) groups[sets.find_set(i)].push_back(std::move(moves[i]));
  return groups;
}

/// Gives one target after another its best beside the others, while that gains.
void improve(std::span<const RequestId> targets, Trial& trial) {
  constexpr std::size_t passes = 8;
  std::size_t since_gain = 0;
  for (std::size_t turn = 0; turn < passes * targets.size() && since_gain < targets.size(); ++turn) {
    if (!trial.has_work_left()) return;
    const RequestId id = targets[turn % targets.size()];
    const std::optional<Placement> best = trial.best_beside_others(id).placement;
    const bool gains = best && best->replicas != trial.placement_of(id).replicas && trial.try_moves({{id, *best}});
    since_gain = gains ? 1 : since_gain + 1;
  }
}

double cost_of(const std::vector<Move>& moves, const Terms& terms, const ClusterView& cluster) {
  double cost = 0;
  for (const Move& move : moves) {
    const Placement& before = cluster.deployments[move.request].placement;
    cost += terms.of_moving(move.to.count_moved(before, cluster.platform()));
    cost -= gain_of(before.metrics, move.to.metrics, terms.weights);
  }
  return cost;
}

}  // namespace

Ledger without(Ledger ledger, const std::set<ResourceId>& resources) {
  for (const ResourceId resource : resources) ledger.reserve({{resource, ledger.free(resource)}});
  return ledger;
}

Proposal maximise_gain(const Round& round, const ClusterView& cluster, Terms::Allows allows) {
  constexpr double reluctance = 1e-8;  // a move that gains nothing is not made
  const Terms terms{round.settings.weights, allows, round.settings.move_cost, reluctance, round.settings.effort};
  Rearrangement problem(cluster, terms);
  for (const RequestId id : round.targets) problem.add_running(id);
  Rearrangement::Result result = problem.solve(round.lp_file);
  const auto is_loaded = [&](RequestId id) { return cluster.shares_a_part(id, cluster.deployments[id].placement); };
  const bool has_load = Trial::meet_others(result.moves, cluster) || std::ranges::any_of(round.targets, is_loaded);
  if (!has_load && result.is_proven()) return {std::move(result.moves), 0};

  Trial trial(cluster, terms);
  for (const auto& [first, moves] : independent_groups(std::move(result.moves), cluster)) trial.try_moves(moves);
  if (cost_of(trial.moves(), terms, cluster) > result.bound + 1e-7) improve(round.targets, trial);
  Proposal proposal{trial.moves(), {}};
  // To six places, so that the reluctance does not show.
  const double gap = std::round((cost_of(proposal.moves, terms, cluster) - result.bound) * 1e6) / 1e6;
  // Links that a queue has booked look full, and so can make a move look overloaded.
  if (std::isfinite(gap)) proposal.gap = std::max(0.0, gap);
  return proposal;
}

}  // namespace kumosim
