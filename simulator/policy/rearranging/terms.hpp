#pragma once

#include "policy/cluster_view.hpp"

namespace kumosim {

/// The weighted sum of 1 - after / before over the metrics. With the usual weights it is 2 minus the move's score.
double gain_of(const Metrics& before, const Metrics& after, const Metrics& weights);

/// What it costs to change the lot of a running deployment. Worse metrics never cost less.
struct Terms {
  /// What it forbids, it must forbid with worse metrics too.
  using Allows = bool (*)(const Objective& own, const Metrics& before, const Metrics& after);

  Metrics weights;  ///< of the gain
  Allows allows = nullptr;
  double move = 0;       ///< if any task gets another site or variant
  double each_task = 0;  ///< that does, and once for any other change; small, so that it only breaks ties
  double effort = 1;     ///< scales the work that is spent on looking for the least cost

  /// Infinity if it is forbidden.
  [[nodiscard]] double of_metrics(const Objective& own, const Metrics& before, const Metrics& after) const;
  [[nodiscard]] double of_moving(std::size_t tasks) const {
    return tasks == 0 ? each_task : move + each_task * static_cast<double>(tasks);
  }
  /// The weighted sum that falls as the gain rises. It leaves out a metric that has no ratio.
  [[nodiscard]] Objective guide(const Metrics& before) const;
};

/// A request that a rearrangement places.
struct Member {
  const Request* request;
  const Placement* current;  ///< null for a newcomer, to whom all placements are equal
  double staying;            ///< the cost of staying where it is, or out
};

/// Searches for the placement that gains most for a running deployment. The ledger must not hold it.
Best best_for(const Member& member, const Terms& terms, const Planner& planner, const Ledger& ledger);

/// Fills in the metrics that the deployments would have if they all moved. Their claims must be known.
void assess_together(std::vector<Move>& moves, const ClusterView& cluster);

}  // namespace kumosim
