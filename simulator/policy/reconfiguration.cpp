#include "policy/reconfiguration.hpp"

#include "policy/rearrangement.hpp"

namespace kumosim {

double gain_of(const Metrics& before, const Metrics& after, const Metrics& weights) {
  double gain = weights.response_time > 0 ? weights.response_time * (1 - time_ratio(after, before)) : 0;
  for (const auto metric : {&Metrics::price, &Metrics::energy}) {
    if (weights.*metric > 0) gain += weights.*metric * (1 - ratio(after.*metric, before.*metric));
  }
  return gain;
}

Proposal maximise_gain(const Round& round, const ClusterView& cluster,
                       bool (*allowed)(const Objective&, const Metrics&, const Metrics&)) {
  constexpr double reluctance = 1e-8;  // a move that gains nothing is not made
  constexpr double hopeless = 1e6;
  Rearrangement problem(cluster);
  for (const RequestId id : round.targets) {
    const Deployment& target = cluster.deployments[id];
    problem.add_running(id, [&](const Placement& to) {
      const double cost =
          round.settings.move_cost + reluctance - gain_of(target.placement.metrics, to.metrics, round.settings.weights);
      return cost < hopeless && allowed(cluster.objective(target.request), target.placement.metrics, to.metrics)
                 ? cost
                 : infinity;
    });
  }
  if (!round.lp_file.empty() && !round.targets.empty()) problem.write_lp(round.lp_file);
  Rearrangement::Result result = problem.solve(round.settings.effort);
  return {std::move(result.moves), result.gap};
}

}  // namespace kumosim
