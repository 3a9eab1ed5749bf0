#include "policy/rearranging/terms.hpp"

#include <algorithm>

namespace kumosim {

double gain_of(const Metrics& before, const Metrics& after, const Metrics& weights) {
  double gain = weights.response_time > 0 ? weights.response_time * (1 - time_ratio(after, before)) : 0;
  for (const auto metric : {&Metrics::price, &Metrics::energy}) {
    if (weights.*metric > 0) gain += weights.*metric * (1 - ratio(after.*metric, before.*metric));
  }
  return gain;
}

double Terms::of_metrics(const Objective& own, const Metrics& before, const Metrics& after) const {
  constexpr double hopeless = 1e6;
  if (after.overload > before.overload || (allows != nullptr && !allows(own, before, after))) return infinity;
  const double cost = -gain_of(before, after, weights);
  return cost < hopeless ? cost : infinity;
}

Objective Terms::guide(const Metrics& before) const {
  Objective guide;
  for (const auto metric : {&Metrics::response_time, &Metrics::price, &Metrics::energy})
    guide.weights.*metric = before.*metric > 0 ? weights.*metric / before.*metric : 0;
  if (before.overload > 0) guide.weights.response_time = 0;
  return guide;
}

Best best_for(const Member& member, const Terms& terms, const Planner& planner, const Ledger& ledger) {
  Request request = *member.request;
  const Metrics& before = member.current->metrics;
  if (terms.weights.price > 0 && before.price == 0) request.max_price = 0;
  Objective guide = terms.guide(before);
  if (guide.of({1, 1, 1}) == 0) guide = planner.workload().objectives[request.objective];
  // There are many such searches, and others may take the room that one finds.
  return planner.best(request, ledger, nullptr,
                      {.objective = &guide, .kept = member.current, .effort = terms.effort / 10});
}

void assess_together(std::vector<Move>& moves, const ClusterView& cluster) {
  const auto meets_others = [&](const Move& move) { return cluster.shares_a_part(move.request, move.to); };
  if (std::ranges::none_of(moves, meets_others)) return;
  Ledger after = cluster.ledger;
  for (const Move& move : moves) after.release(cluster.deployments[move.request].placement.claims);
  for (const Move& move : moves) after.reserve(move.to.claims);
  for (Move& move : moves)
    cluster.planner.assess(cluster.deployments[move.request].request, after, move.to, move.to.claims);
}

}  // namespace kumosim
