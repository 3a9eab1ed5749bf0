#pragma once

#include <list>
#include <set>

#include "engine/serving/services.hpp"

namespace kumosim {

/// The deployments and the ledger. Every change to either goes through here, so that bills, the network and
/// observers follow.
class Cluster {
public:
  Cluster(const Scenario& scenario, const Planner& planner, const Execution::Context& context, Services& services,
          Outcome& outcome);

  [[nodiscard]] ClusterView view(bool may_move = false) const {
    return {planner_, ledger_, outcome_.deployments, running_, agenda_.now(), random_, may_move};
  }
  [[nodiscard]] Deployment& operator[](RequestId id) { return outcome_.deployments[id]; }
  [[nodiscard]] Ledger& ledger() { return ledger_; }
  [[nodiscard]] const std::set<std::pair<double, RequestId>>& expected_ends() const { return expected_ends_; }

  /// Checks what a policy decided, taken together, against the platform, the requests' limits and the ledger, and
  /// derives its claims and metrics anew. Throws an error that names the request.
  void verify(std::vector<Move>& moves, std::string_view policy);

  /// The same, for one choice of the placement policy.
  Placement verified(RequestId id, Placement placement);

  /// Marks a request as placed, though it may have to wait for others to move before it occupies anything.
  void admit(RequestId id, const Placement& placement);
  /// Reserves a placement for a deployment that holds none. It serves after `delay`.
  void occupy(RequestId id, Placement placement, double delay);
  /// Releases what a deployment holds, if anything.
  void vacate(RequestId id);
  /// Takes it out of the system for good.
  void remove(RequestId id, Status status);
  /// Counts it as down for this long from now, though it holds its resources.
  void suspend(RequestId id, double duration);
  /// Closes the bills at the end of the run.
  void settle_accounts();

private:
  struct Account {
    double since = 0;
    double suspended_until = 0;
    std::list<RequestId>::iterator position;
  };

  void account(RequestId id);
  void verify_shape(const Request& request, Placement& placement) const;

  const Scenario& scenario_;
  const Planner& planner_;
  Agenda& agenda_;
  Network& network_;
  Observer& observer_;
  Services& services_;
  Outcome& outcome_;
  Random random_;
  Ledger ledger_;
  std::list<RequestId> running_;
  std::set<std::pair<double, RequestId>> expected_ends_;
  std::vector<Account> accounts_;
};

}  // namespace kumosim
