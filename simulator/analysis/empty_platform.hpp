#pragma once

#include <boost/container_hash/hash.hpp>
#include <unordered_map>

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
  Planner::Alone best(const Request& request);

private:
  using Key = std::tuple<std::size_t, std::size_t, std::size_t, std::size_t, std::size_t, double>;
  using Offers = SmallVector<Metrics, 3>;

  /// For one task among few sites, whatever its limits.
  [[nodiscard]] Offers find_offers(Request request) const;
  Offers offers_for(const Request& request);

  Health health_;
  Planner planner_;
  LoadView no_load_;
  std::vector<Deployment> no_deployments_;
  std::list<RequestId> none_running_;
  std::unordered_map<Key, Offers, boost::hash<Key>> offers_;
};

/// Gives each STDM fabric that states no slot count the fewest with which all requests find their circuits when
/// they are all placed at once.
void choose_slot_counts(Scenario& scenario);

}  // namespace kumosim
