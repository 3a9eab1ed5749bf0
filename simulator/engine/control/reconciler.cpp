#include "engine/control/reconciler.hpp"

#include "engine/control/open_replica.hpp"
#include "engine/control/verification.hpp"
#include "model/step_times.hpp"

namespace kumosim {
namespace {

bool has_all_spares(const Replica& replica) {
  return std::ranges::all_of(replica.bindings, [](const Binding& binding) { return binding.device.valid(); });
}

/// Whether the same devices are reached sooner, or as soon over fewer links.
bool is_better_routed(const Scenario& scenario, const Request& request, const Replica& one, const Replica& other) {
  const Application& application = scenario.workload.application_of(request);
  const auto time = [&](const Replica& replica) {
    return uncontended_time(scenario.platform, application.graph, replica, request.mean_input(application));
  };
  const auto length = [&](const Replica& replica) {
    std::pair<double, std::size_t> latency_and_links{0, 0};
    for (const Route& route : replica.routes) {
      for (const ChannelId channel : route) latency_and_links.first += scenario.platform.type_of(channel).latency;
      latency_and_links.second += route.size();
    }
    return latency_and_links;
  };
  if (!at_most(time(one), time(other))) return false;
  return !at_most(time(other), time(one)) || length(one) < length(other);
}

}  // namespace

Reconciler::Reconciler(const ControlContext& context, const Serving& serving, const Planner& healthy,
                       Migrations& migrations)
    : context_(context),
      cluster_(context.cluster),
      serving_(serving),
      healthy_(healthy),
      migrations_(migrations),
      following_(context, migrations),
      repair_(context, serving, following_) {
  cluster_.add_listener(*this);
}

void Reconciler::changed(const Deployment& deployment) {
  const RequestId id = deployment.request.id;
  following_.note(deployment);
  if (!deployment.is_placed()) {
    unsettled_.erase(id);
    last_move_attempts_.erase(id);
    repair_.forget(id);
  } else if (unsettled_.contains(id)) {
    reconcile_soon();
  } else if (!is_settled(deployment)) {
    unsettled_.insert(id);
    reconcile_soon();
  }
}

void Reconciler::broke(const change::Break& broken) {
  repair_.note(broken);
  newly_broken_.insert(broken.request);
}

/// A job stays what it has started as.
bool Reconciler::runs_as_asked(const Deployment& deployment) const {
  return deployment.request.is_job ||
         deployment.request.application == context_.scenario.workload.requests[deployment.request.id].application;
}

bool Reconciler::is_settled(const Deployment& deployment) const {
  if (deployment.outside_limits || !runs_as_asked(deployment)) return false;
  for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
    if (!deployment.replicas[replica].is_alive() || !has_all_spares(deployment.placement.replicas[replica]))
      return false;
    if (is_on_detour(deployment, replica)) return false;
  }
  return true;
}

/// Whether it would be faster on the same devices if nothing were down. Circuits stay as they are.
bool Reconciler::is_on_detour(const Deployment& deployment, std::size_t replica) const {
  const Platform& platform = context_.scenario.platform;
  const bool has_other_routes = !platform.spec->links.empty() || !platform.fabrics.empty();
  const Replica& placed = deployment.placement.replicas[replica];
  if (context_.outcome.failures.empty() || !has_other_routes || !placed.circuits.empty()) return false;
  Placement direct = placement_of(deployment, replica);
  if (!healthy_.reconnect(deployment.request, healthy_.empty_ledger(), direct)) return false;
  return is_better_routed(context_.scenario, deployment.request, direct.replicas[0], placed);
}

void Reconciler::reconcile_soon() {
  if (!unsettled_.empty()) context_.agenda.once(reconciling_, Phase::repairs, Call::to<&Reconciler::reconcile>(this));
}

void Reconciler::reconcile() {
  // Those that have just been hit come first. Each gives up its room only in its turn, so that nobody takes what
  // another still uses.
  for (const RequestId id : std::exchange(newly_broken_, {})) {
    if (cluster_[id].is_placed()) repair_.repair(id);
  }
  std::erase_if(unsettled_, [&](RequestId id) { return is_settled(cluster_[id]); });
  if (context_.window != Window::over && !context_.scenario.workload.source_moves.empty())
    following_.follow(unsettled_);
  // Of like deployments that are down, only the first is tried in vain.
  std::set<std::tuple<RequestShape, const Application*, std::size_t>> hopeless;
  for (const RequestId id : std::vector(unsettled_.begin(), unsettled_.end())) {
    const Deployment& deployment = cluster_[id];
    if (context_.window == Window::over) {
      if (serving_.has_unfinished(id)) repair_.repair(id);
      continue;
    }
    const std::tuple likeness{deployment.request.shape(), &context_.scenario.workload.asked_by(deployment.request),
                              std::size_t{deployment.placement.site}};
    const auto is_stopped = [](const ReplicaStatus& replica) { return replica.state == ReplicaStatus::State::stopped; };
    const bool holds_nothing = !deployment.is_moving() && std::ranges::all_of(deployment.replicas, is_stopped);
    if (holds_nothing && hopeless.contains(likeness)) continue;
    if (!improve(id) && holds_nothing) hopeless.insert(likeness);
  }
}

/// Any step that it takes has the deployment looked at again in this instant.
bool Reconciler::improve(RequestId id) {
  const Deployment& deployment = cluster_[id];
  if (repair_.repair(id)) return true;
  if (deployment.status == Status::down || deployment.is_moving()) return false;
  if (!runs_as_asked(deployment) && repair_.leave_fallback(id)) return true;
  for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
    if (!deployment.replicas[replica].is_working()) continue;
    if (straighten(id, replica) || replenish_spares(id, replica)) return true;
  }
  return deployment.outside_limits && return_within_limits(id);
}

bool Reconciler::straighten(RequestId id, std::size_t replica) {
  const Deployment& deployment = cluster_[id];
  if (!is_on_detour(deployment, replica)) return false;
  const ClusterView view = cluster_.view_without(cluster_.claims_of(id, replica));
  const OpenReplica open(view, id, replica);
  Placement direct = placement_of(deployment, replica);
  if (!view.planner.reconnect(deployment.request, view.ledger, direct)) return false;
  if (!at_most(direct.metrics.price, open.request().max_price)) return false;
  if (!is_better_routed(context_.scenario, deployment.request, direct.replicas[0],
                        deployment.placement.replicas[replica]))
    return false;
  cluster_.apply(change::Move{id, replica, std::move(direct.replicas[0])});
  return true;
}

bool Reconciler::replenish_spares(RequestId id, std::size_t replica) {
  if (has_all_spares(cluster_[id].placement.replicas[replica])) return false;
  const OpenReplica open(cluster_.view_without(cluster_.claims_of(id, replica)), id, replica);
  const Placement before = placement_of(cluster_[id], replica);
  std::optional<Placement> after = open.view().mend(open.request(), before, true);
  if (!after || !open.request().accepts(after->metrics) || moves_a_task(before.replicas[0], after->replicas[0]))
    return false;
  cluster_.apply(change::Move{id, replica, std::move(after->replicas[0])});
  return true;
}

/// All replicas together if there is room for that, or else one that is outside the limits.
bool Reconciler::return_within_limits(RequestId id) {
  const Deployment& deployment = cluster_[id];
  const double now = context_.agenda.now();
  const auto last_attempt = last_move_attempts_.find(id);
  // A move that was called off is not made again in the same instant.
  if (last_attempt != last_move_attempts_.end() && last_attempt->second == now) return false;
  std::optional<Placement> target;
  if (deployment.is_movable())
    target =
        ask_placement_policy(context_.scenario, deployment.request, cluster_.view_without(deployment.placement.claims));
  for (std::size_t replica = 0; !target && deployment.replicas.size() > 1 && replica < deployment.replicas.size();
       ++replica)
    target = with_one_moved(id, replica);
  if (!target) return false;
  Move move{id, std::move(*target)};
  cluster_.view().assess(move);
  migrations_.submit({std::move(move)}, "outside limits", 0);
  if (deployment.is_moving()) last_move_attempts_[id] = now;
  return true;
}

std::optional<Placement> Reconciler::with_one_moved(RequestId id, std::size_t replica) {
  const Deployment& deployment = cluster_[id];
  if (!deployment.replicas[replica].is_working()) return {};
  const OpenReplica open(cluster_.view_without(cluster_.claims_of(id, replica)), id, replica);
  Placement alone = placement_of(deployment, replica);
  open.view().planner.assess(deployment.request, open.view().ledger, alone);
  if (open.request().accepts(alone.metrics) && open.view().planner.is_at_source(open.request(), alone.replicas[0]))
    return {};
  std::optional<Placement> moved = ask_placement_policy(context_.scenario, open.request(), open.view());
  if (!moved) return {};
  Placement target = deployment.placement;
  target.replicas[replica] = std::move(moved->replicas[0]);
  return target;
}

}  // namespace kumosim
