#include "engine/control/repair.hpp"

#include "engine/control/open_replica.hpp"
#include "engine/control/verification.hpp"

namespace kumosim {

Placement placement_of(const Deployment& deployment, std::size_t replica) {
  Placement alone;
  alone.site = deployment.placement.site;
  alone.hops = deployment.placement.hops;
  alone.replicas.push_back(deployment.placement.replicas[replica]);
  return alone;
}

Repair::Repair(const ControlContext& context, const Serving& serving, Following& following)
    : context_(context), cluster_(context.cluster), serving_(serving), following_(following) {}

void Repair::note(const change::Break& broken) {
  Damage& damage = damage_[{broken.request, broken.replica}];
  damage.has_failure |= broken.cause == change::Break::Cause::failure;
  for (const Binding& binding : cluster_[broken.request].placement.replicas[broken.replica].bindings) {
    if (binding.device.valid() && !cluster_.view().planner.health().up(binding.device))
      damage.lost.push_back(binding.device);
  }
}

void Repair::forget(RequestId id) {
  damage_.erase(damage_.lower_bound({id, 0}), damage_.upper_bound({id, SIZE_MAX}));
  before_fallback_.erase(id);
}

std::vector<std::size_t> Repair::missing_replicas(RequestId id) const {
  std::vector<std::size_t> missing;
  for (std::size_t replica = 0; replica < cluster_[id].replicas.size(); ++replica) {
    const ReplicaStatus& status = cluster_[id].replicas[replica];
    if (!status.is_alive() && !status.moving) missing.push_back(replica);
  }
  return missing;
}

bool Repair::repair(RequestId id) {
  const Deployment& deployment = cluster_[id];
  const ApplicationId asked = context_.scenario.workload.requests[id].application;
  const auto is_down = [&] { return deployment.status == Status::down && !deployment.is_moving(); };
  bool found = false;
  for (const std::size_t replica : missing_replicas(id))
    found |= mend(id, replica, true) || reconnect_to_source(id, replica);
  if (is_down() && !following_.is_stranded(id)) found |= place_whole(id, asked);
  if (deployment.replicas.size() > 1 || following_.is_stranded(id)) {
    for (const std::size_t replica : missing_replicas(id)) found |= place_anew(id, replica);
  }
  if (is_down()) found |= fall_back(id);
  if (is_down()) {
    for (const std::size_t replica : missing_replicas(id)) found |= mend(id, replica, false);
  }
  for (const std::size_t replica : missing_replicas(id)) {
    if (deployment.replicas[replica].holds_room() && serving_.is_busy(id, replica)) continue;
    damage_.erase({id, replica});
    cluster_.apply(change::Stop{id, replica});
  }
  return found;
}

bool Repair::mend(RequestId id, std::size_t replica, bool within_limits) {
  const OpenReplica open(cluster_.view_without(cluster_.claims_of(id, replica)), id, replica);
  std::optional<Placement> mended = open.view().mend(open.request(), placement_of(cluster_[id], replica));
  if (!mended || (within_limits && !open.request().accepts(mended->metrics))) return false;
  resettle(id, replica, std::move(mended->replicas[0]));
  return true;
}

/// A replica whose source has moved serves from afar, outside its limits, until it has followed.
bool Repair::reconnect_to_source(RequestId id, std::size_t replica) {
  const auto damage = damage_.find({id, replica});
  if (damage == damage_.end() || damage->second.has_failure) return false;
  if (mend(id, replica, false)) return true;
  const OpenReplica open(cluster_.view_without(cluster_.claims_of(id, replica)), id, replica);
  Placement afar = placement_of(cluster_[id], replica);
  if (!open.view().planner.reconnect(open.request(), open.view().ledger, afar)) return false;
  resettle(id, replica, std::move(afar.replicas[0]));
  return true;
}

bool Repair::place_anew(RequestId id, std::size_t replica) {
  const OpenReplica open(cluster_.view_without(cluster_.claims_of(id, replica)), id, replica);
  std::optional<Placement> placement = ask_placement_policy(context_.scenario, open.request(), open.view());
  if (!placement) return false;
  if (cluster_[id].status == Status::down) cluster_.apply(change::Recentre{id, placement->site, placement->hops});
  resettle(id, replica, std::move(placement->replicas[0]));
  return true;
}

bool Repair::place_whole(RequestId id, ApplicationId application) {
  Request request = cluster_[id].request;
  request.application = application;
  const ClusterView view = cluster_.view_without(cluster_[id].placement.claims);
  std::optional<Placement> placement = ask_placement_policy(context_.scenario, request, view);
  if (!placement) return false;
  if (application == cluster_[id].request.application && placement->replicas.size() == 1) {
    cluster_.apply(change::Recentre{id, placement->site, placement->hops});
    resettle(id, 0, std::move(placement->replicas[0]));
  } else {
    start_whole(id, application, std::move(*placement));
  }
  return true;
}

bool Repair::fall_back(RequestId id) {
  const Deployment& deployment = cluster_[id];
  const ApplicationId fallback = context_.scenario.workload.asked_by(deployment.request).serving.fallback_id;
  if (!fallback.valid()) return false;
  if (deployment.request.application == fallback) return place_whole(id, fallback);
  const Placement before = deployment.placement;
  if (!place_whole(id, fallback)) return false;
  before_fallback_[id] = before;
  if (context_.window == Window::open) ++context_.outcome.fallbacks;
  return true;
}

/// Mending its old placement comes second, since that can do without spares.
bool Repair::leave_fallback(RequestId id) {
  Request asked = cluster_[id].request;
  asked.application = context_.scenario.workload.requests[id].application;
  const ClusterView view = cluster_.view_without(cluster_[id].placement.claims);
  std::optional<Placement> placement = ask_placement_policy(context_.scenario, asked, view);
  const auto old = before_fallback_.find(id);
  if (!placement && old != before_fallback_.end()) placement = view.mend(asked, old->second);
  if (!placement || !asked.accepts(placement->metrics)) return false;
  start_whole(id, asked.application, std::move(*placement));
  return true;
}

/// Its bindings, less those whose devices it has lost or given up.
Replica Repair::still_loaded(RequestId id, std::size_t replica) const {
  if (!cluster_[id].replicas[replica].holds_room()) return {};
  Replica loaded;
  loaded.bindings = cluster_[id].placement.replicas[replica].bindings;
  const std::vector<DeviceId>& lost = damage_.at({id, replica}).lost;
  for (Binding& binding : loaded.bindings) {
    if (std::ranges::count(lost, binding.device) > 0) binding.device = {};
  }
  return loaded;
}

/// Work in progress goes on in the repaired replica only if no task has to leave a device that still works. A repair
/// copies no state, so otherwise that work finishes where it is.
void Repair::resettle(RequestId id, std::size_t replica, Replica to) {
  if (following_.fetch_state(id, replica, to)) return;
  const Replica loaded = still_loaded(id, replica);
  const TaskGraph& graph = context_.application_of(id).graph;
  const double loading = reload_time(context_.scenario.platform, to, loaded);
  const Deployment& deployment = cluster_[id];
  const auto& before = deployment.replicas[replica].holds_room() ? loaded : deployment.placement.replicas[replica];
  bool keeps_its_work = true;
  for (std::size_t instance = 0; instance < before.bindings.size(); ++instance) {
    const Binding& binding = before.bindings[instance];
    if (binding.device.valid() && binding != to.bindings[instance] && !graph.task_of(instance).spare)
      keeps_its_work = false;
  }
  damage_.erase({id, replica});
  if (!keeps_its_work) cluster_.apply(change::Stop{id, replica});
  cluster_.apply(change::Move{id, replica, std::move(to), loading});
}

void Repair::start_whole(RequestId id, ApplicationId application, Placement placement) {
  forget(id);
  for (std::size_t replica = 0; replica < cluster_[id].replicas.size(); ++replica)
    cluster_.apply(change::Stop{id, replica});
  cluster_.apply(change::Start{id, application, std::move(placement)});
}

}  // namespace kumosim
