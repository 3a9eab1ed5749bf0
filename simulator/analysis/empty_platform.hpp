#pragma once

#include "policy/scenario.hpp"

namespace kumosim {

/// What a request could have if nothing else ran and nothing had failed.
class EmptyPlatform {
public:
  explicit EmptyPlatform(const Scenario& scenario)
      : health_(scenario.platform),
        planner_(scenario.platform, scenario.workload, health_, scenario.policies.for_planner()) {}

  [[nodiscard]] const Planner& planner() const { return planner_; }
  /// With nobody running, and this much free.
  [[nodiscard]] ClusterView view(const Ledger& ledger) const {
    return {planner_, ledger, no_load_, no_deployments_, none_running_, 0, {}};
  }
  /// The metrics that are best for its objective within its limits, or none if it can never run.
  [[nodiscard]] Planner::Alone best(const Request& request) const { return planner_.alone(request); }

private:
  Health health_;
  Planner planner_;
  LoadView no_load_;
  std::vector<Deployment> no_deployments_;
  std::list<RequestId> none_running_;
};

/// Gives each STDM fabric that states no slot count the fewest with which all requests find their circuits when
/// they are all placed at once.
void choose_slot_counts(Scenario& scenario);

}  // namespace kumosim
