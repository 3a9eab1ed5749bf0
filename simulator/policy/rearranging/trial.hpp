#pragma once

#include <map>
#include <set>

#include "policy/rearranging/terms.hpp"

namespace kumosim {

/// Moves that have been made only on paper. It tells what they do to all tenants of the shared devices and links that
/// they touch, whether those move or not.
class Trial {
public:
  Trial(const ClusterView& cluster, const Terms& terms)
      : cluster_(cluster), terms_(terms), ledger_(cluster.ledger), work_(terms.effort * 1e6) {}

  /// Whether the moves can change a prediction by the load that they bring, or depend on that of others.
  static bool meet_others(const std::vector<Move>& moves, const ClusterView& cluster);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] bool has_work_left() const { return work_ > 0; }
  [[nodiscard]] const Placement& placement_of(RequestId id) const;
  /// The devices and channels on which a placement meets others, each named by the gauge of its load.
  [[nodiscard]] std::set<ResourceId> shared_parts(RequestId id, const Placement& placement) const;
  /// The running deployments whose predictions these claims change.
  std::set<RequestId> neighbours_of(const Claims& claims);
  /// The search of best_for(), beside all others and beside `extra`.
  Best best_beside_others(RequestId id, const Claims& extra = {});

  void make(const std::vector<Move>& moves);
  /// Makes moves that fit, if they keep all within their limits, and lower both the cost of all who have moved and that
  /// of everybody.
  bool try_moves(const std::vector<Move>& moves);
  /// What has been made, with the metrics that it gives.
  [[nodiscard]] std::vector<Move> moves() const;

private:
  /// Infinity if one breaks a limit that it kept, or is forbidden.
  struct Costs {
    double of_all = 0;
    double of_movers = 0;
  };

  void index_tenants();
  void note_tenant(RequestId id, const Placement& placement);
  [[nodiscard]] Metrics metrics_of(RequestId id) const;
  Costs cost_of(const std::set<RequestId>& affected);

  const ClusterView& cluster_;
  const Terms& terms_;
  Ledger ledger_;
  double work_;  // tasks that may still be predicted
  std::map<RequestId, Placement> moved_;
  std::map<RequestId, Metrics> before_;
  /// By shared part. Those who have left a part stay in it.
  std::optional<std::map<ResourceId, std::set<RequestId>>> tenants_;
};

}  // namespace kumosim
