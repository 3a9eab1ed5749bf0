#pragma once

#include <map>
#include <set>

#include "engine/control/migrations.hpp"
#include "engine/control/repair.hpp"

namespace kumosim {

/// Brings what runs to what is wanted. It watches every deployment that lacks a replica or a spare, runs as its
/// fallback, is outside its limits or on a detour round a failure, and tries again for it whenever room is freed.
class Reconciler final : private Cluster::Listener {
public:
  /// `healthy` plans as if nothing had failed.
  Reconciler(const ControlContext& context, const Serving& serving, const Planner& healthy, Migrations& migrations);

private:
  void changed(const Deployment& deployment) override;
  void broke(const change::Break& broken) override;
  void room_freed() override { reconcile_soon(); }
  void replica_drained() override { reconcile_soon(); }

  [[nodiscard]] bool is_settled(const Deployment& deployment) const;
  [[nodiscard]] bool runs_as_asked(const Deployment& deployment) const;
  [[nodiscard]] bool is_on_detour(const Deployment& deployment, std::size_t replica) const;
  void reconcile_soon();
  void reconcile();
  bool improve(RequestId id);
  bool straighten(RequestId id, std::size_t replica);
  bool replenish_spares(RequestId id, std::size_t replica);
  bool return_within_limits(RequestId id);
  std::optional<Placement> with_one_moved(RequestId id, std::size_t replica);

  ControlContext context_;
  Cluster& cluster_;
  const Serving& serving_;
  const Planner& healthy_;
  Migrations& migrations_;
  Following following_;
  Repair repair_;
  std::set<RequestId> newly_broken_;
  std::set<RequestId> unsettled_;
  std::map<RequestId, double> last_move_attempts_;
  Agenda::Handle reconciling_;
};

}  // namespace kumosim
