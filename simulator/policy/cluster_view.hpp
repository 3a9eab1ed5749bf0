#pragma once

#include <list>
#include <optional>
#include <vector>

#include "model/deployment.hpp"
#include "policy/load_view.hpp"
#include "policy/planner.hpp"

namespace kumosim {

struct Move {
  RequestId request;
  Placement to;
};

/// What a policy may see of the running system.
struct ClusterView {
  const Planner& planner;
  const Ledger& ledger;
  const LoadView& load;
  const std::vector<Deployment>& deployments;  ///< by request
  const std::list<RequestId>& running;         ///< placed and not yet gone, in that order; some may be down
  double now = 0;
  Random random;                     ///< the same for the whole run; take a child for each use
  bool may_move = false;             ///< whether a placement decision may move others
  const Vacancy* vacancy = nullptr;  ///< if only one replica is to be placed

  [[nodiscard]] const Platform& platform() const { return planner.platform(); }
  [[nodiscard]] const Workload& workload() const { return planner.workload(); }
  [[nodiscard]] const Objective& objective(const Request& request) const {
    return workload().objectives[request.objective];
  }
  /// The placement that the request prefers, of all that fit now and keep its limits.
  [[nodiscard]] Best best(const Request& request, const Wishes& wishes = {}) const {
    return planner.best(request, ledger, vacancy, wishes);
  }
  /// Some that do, nearest first; see Planner::candidates().
  [[nodiscard]] std::vector<Placement> candidates(const Request& request) const {
    return planner.candidates(request, ledger, vacancy);
  }
  /// See Planner::mend().
  [[nodiscard]] std::optional<Placement> mend(const Request& request, const Placement& broken,
                                              bool with_spares = false) const {
    return planner.mend(request, broken, ledger, with_spares, vacancy);
  }
  /// Fills in the claims and metrics that a deployment would have if it alone moved.
  void assess(Move& move) const {
    const Deployment& deployment = deployments[move.request];
    planner.assess(deployment.request, ledger, move.to, deployment.placement.claims);
  }
  /// Whether the prediction for a request's placement depends on what others do.
  [[nodiscard]] bool shares_a_part(RequestId id, const Placement& placement) const {
    const TaskGraph& graph = workload().application_of(deployments[id].request).graph;
    return std::ranges::any_of(
        placement.replicas, [&](const Replica& replica) { return kumosim::shares_a_part(platform(), graph, replica); });
  }
  /// The same system with other room free, to ask "what if".
  [[nodiscard]] ClusterView with(const Ledger& other) const {
    return {planner, other, load, deployments, running, now, random, false, vacancy};
  }
};

}  // namespace kumosim
