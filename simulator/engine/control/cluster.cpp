#include "engine/control/cluster.hpp"

#include "model/assessment.hpp"

namespace kumosim {

Cluster::Cluster(const Ground& ground, Serving& serving)
    : scenario_(ground.scenario),
      planner_(ground.planner),
      agenda_(ground.agenda),
      load_(ground.load),
      observer_(ground.observer),
      serving_(serving),
      random_(scenario_.settings.seed, "policies"),
      room_(planner_.empty_ledger(), ground.agenda, ground.network, ground.observer),
      places_in_running_(scenario_.workload.requests.size()) {
  serving.attach(*this, ledger());
  deployments_.reserve(scenario_.workload.requests.size());
  for (const Request& request : scenario_.workload.requests) deployments_.emplace_back().request = request;
}

Claims Cluster::claims_of(RequestId id, const Replica& replica) const {
  Assessment assessment(scenario_.platform, scenario_.workload, deployments_[id].request);
  assessment.add_claims(replica);
  return assessment.take_claims();
}

Claims Cluster::claims_of(RequestId id, std::size_t replica) const {
  const Deployment& deployment = deployments_[id];
  return deployment.replicas[replica].holds_room() ? claims_of(id, deployment.placement.replicas[replica]) : Claims();
}

const Claims& Cluster::claims_of(change::HoldId hold) const {
  static const Claims nothing;
  return hold.valid() ? holds_.at(hold).claims : nothing;
}

/// Every change to a deployment that has been placed goes through here. `change` must leave its claims and metrics
/// right.
template <class Edit>
void Cluster::edit(RequestId id, Edit change) {
  Deployment& deployment = deployments_[id];
  observer_.deployment_changing(agenda_.now(), deployment);
  const Claims before = deployment.placement.claims;
  change(deployment);
  derive_status(deployment);
  book(deployment, before);
  observer_.deployment_changed(agenda_.now(), deployment);
  tell<&Listener::changed>(deployment);
}

Claims Cluster::claims_of_all(const Deployment& deployment) const {
  Assessment assessment(scenario_.platform, scenario_.workload, deployment.request);
  for (std::size_t index = 0; index < deployment.replicas.size(); ++index) {
    if (deployment.replicas[index].holds_room()) assessment.add_claims(deployment.placement.replicas[index]);
  }
  return assessment.take_claims();
}

/// Its claims must still be those that the ledger has.
void Cluster::reassess(Deployment& deployment) const {
  Claims claims = claims_of_all(deployment);
  const bool any_works = std::ranges::any_of(deployment.replicas, &ReplicaStatus::is_working);
  if (any_works || deployment.replicas.size() > 1) {
    Assessment assessment(scenario_.platform, scenario_.workload, deployment.request);
    const Surroundings surroundings = assessment.surroundings(ledger(), deployment.placement.claims, claims);
    for (std::size_t index = 0; index < deployment.replicas.size(); ++index) {
      if (deployment.replicas[index].is_working() || !any_works)
        assessment.add_metrics(deployment.placement.replicas[index], surroundings);
    }
    deployment.placement.metrics = assessment.metrics();
  }
  deployment.placement.claims = std::move(claims);
}

void Cluster::derive_status(Deployment& deployment) const {
  if (!deployment.is_placed()) return;
  const bool is_alive = std::ranges::any_of(deployment.replicas, &ReplicaStatus::is_alive);
  deployment.status = is_alive ? Status::running : Status::down;
  // Limits bind where it is put. Load that others bring later does not drive it away.
  deployment.outside_limits &= !deployment.request.accepts(deployment.placement.metrics);
  if (scenario_.workload.source_moves.empty()) return;
  for (std::size_t index = 0; index < deployment.replicas.size(); ++index) {
    if (!deployment.replicas[index].is_working()) continue;
    deployment.outside_limits |= !planner_.is_at_source(deployment.request, deployment.placement.replicas[index]);
  }
}

void Cluster::book(const Deployment& deployment, const Claims& before) {
  const Claims& after = deployment.placement.claims;
  const Claims freed = ledger().beyond(before, after);
  room_.give_back(freed, Holder::deployment);
  room_.take(ledger().beyond(after, before), Holder::deployment);
  if (before != after) {
    const RequestId id = deployment.request.id;
    if (!before.empty()) tell<&Listener::holding_changed>(Holding{id, deployment, before, deployment.expected_end}, -1);
    if (!after.empty()) tell<&Listener::holding_changed>(Holding{id, deployment, after, deployment.expected_end}, +1);
  }
  if (!freed.empty()) tell<&Listener::room_freed>();
}

void Cluster::set_state(RequestId id, std::size_t replica, State state) {
  edit(id, [&](Deployment& deployment) {
    deployment.replicas[replica].state = state;
    reassess(deployment);
  });
}

void Cluster::apply(const change::Amend& amend) {
  Deployment& deployment = deployments_[amend.request.id];
  deployment.request = amend.request;
  deployment.status = amend.status;
  if (amend.status == Status::rejected) tell<&Listener::rejected>();
}

void Cluster::apply(change::Start start) {
  const RequestId id = start.request;
  const bool is_new = !deployments_[id].is_placed();
  const bool has_run = !deployments_[id].replicas.empty();
  const auto loading_of = [&](const Replica& replica) { return reload_time(scenario_.platform, replica, {}); };
  if (is_new) places_in_running_[id] = running_.insert(running_.end(), id);
  edit(id, [&](Deployment& deployment) {
    const TaskGraph& graph = scenario_.workload.applications[start.application].graph;
    const double stay = expected_stay(scenario_.platform, graph, start.placement, deployment.request.estimate);
    if (is_new) deployment.expected_end = agenda_.now() + stay;
    deployment.status = Status::running;
    deployment.request.application = start.application;
    const auto shares = [&](const Replica& replica) { return shares_a_part(scenario_.platform, graph, replica); };
    if (std::ranges::any_of(start.placement.replicas, shares))
      planner_.assess(deployment.request, ledger(), start.placement);
    deployment.placement = std::move(start.placement);
    deployment.outside_limits = true;  // until it is checked
    deployment.replicas.clear();
    for (const Replica& replica : deployment.placement.replicas)
      deployment.replicas.push_back({State::running, false, has_run ? agenda_.now() + loading_of(replica) : 0});
  });
  for (std::size_t replica = 0; replica < deployments_[id].replicas.size(); ++replica)
    serving_.start(deployments_[id], replica, loading_of(deployments_[id].placement.replicas[replica]));
}

void Cluster::apply(change::Move move) {
  const bool was_stopped = deployments_[move.request].replicas[move.replica].state == State::stopped;
  edit(move.request, [&](Deployment& deployment) {
    ReplicaStatus& status = deployment.replicas[move.replica];
    if (was_stopped) status.reloaded_at = 0;
    if (move.loading > 0) status.reloaded_at = std::max(status.reloaded_at, agenda_.now() + move.loading);
    status.state = State::running;
    deployment.placement.replicas[move.replica] = std::move(move.to);
    deployment.outside_limits = true;  // until it is checked
    reassess(deployment);
  });
  if (was_stopped) {
    serving_.start(deployments_[move.request], move.replica, move.loading);
  } else {
    serving_.move(move.request, move.replica, move.loading);
  }
}

void Cluster::apply(const change::Recentre& recentre) {
  Placement& placement = deployments_[recentre.request].placement;
  placement.site = recentre.site;
  placement.hops = recentre.hops;
}

void Cluster::apply(const change::Stop& stop) {
  if (deployments_[stop.request].replicas[stop.replica].state == State::stopped) return;
  set_state(stop.request, stop.replica, State::stopped);
  serving_.stop(stop.request, stop.replica);
}

void Cluster::apply(const change::Evict& evict) { set_state(evict.request, evict.replica, State::evicted); }

void Cluster::apply(const change::Pause& pause) {
  const State state = deployments_[pause.request].replicas[pause.replica].state;
  if (state == State::stopped) return;
  if (state != State::evicted) set_state(pause.request, pause.replica, State::paused);
  serving_.pause(pause.request, pause.replica, pause.expected_until);
}

void Cluster::apply(const change::Resume& resume) {
  set_state(resume.request, resume.replica, State::running);
  serving_.resume(resume.request, resume.replica);
}

void Cluster::apply(const change::SetMoving& set) {
  edit(set.request, [&](Deployment& deployment) {
    deployment.replicas[set.replica].moving = set.moving;
    reassess(deployment);
  });
}

void Cluster::apply(const change::Break& broken) {
  set_state(broken.request, broken.replica, State::broken);
  serving_.close(broken.request, broken.replica);
  if (broken.cause == change::Break::Cause::source_moved) serving_.lose_source(broken.request, broken.replica);
  tell<&Listener::broke>(broken);
}

void Cluster::apply(const change::Reassess& again) {
  edit(again.request, [&](Deployment& deployment) { reassess(deployment); });
}

void Cluster::apply(const change::EndLoad& end) {
  edit(end.request, [&](Deployment& deployment) {
    deployment.request.is_done = true;
    deployment.placement.claims = claims_of_all(deployment);
  });
}

void Cluster::apply(const change::MoveSource& move) {
  deployments_[move.request].request.source = move.to;
  tell<&Listener::source_moved>();
  tell<&Listener::room_freed>();
}

void Cluster::stop_all(RequestId id, Status status) {
  const SmallVector<ReplicaStatus, 1> before = deployments_[id].replicas;
  if (deployments_[id].status != Status::waiting) running_.erase(places_in_running_[id]);
  edit(id, [&](Deployment& deployment) {
    deployment.status = status;
    deployment.replicas.assign(before.size(), {});
    deployment.placement.claims.clear();
    deployment.placement.claims.shrink_to_fit();
  });
  for (std::size_t replica = 0; replica < before.size(); ++replica) {
    if (before[replica].state != State::stopped) serving_.stop(id, replica);
  }
}

void Cluster::apply(const change::Leave& leave) {
  stop_all(leave.request, leave.is_lost ? Status::lost : Status::departed);
  serving_.end(leave.request);
  tell<&Listener::left>();
}

void Cluster::apply(const change::Requeue& requeue) {
  stop_all(requeue.request, Status::waiting);
  deployments_[requeue.request].request.estimate = requeue.estimate;
  tell<&Listener::requeued>(requeue.request);
}

void Cluster::tell_of_hold(change::HoldId id, const Held& held, int sign) {
  const std::uint64_t key = (std::uint64_t{1} << 32U) + id;
  if (!held.claims.empty())
    tell<&Listener::holding_changed>(Holding{key, deployments_[held.request], held.claims, held.until}, sign);
}

change::HoldId Cluster::add_hold(Held held) {
  const change::HoldId id(holds_made_);
  ++holds_made_;
  const Deployment& deployment = deployments_[held.request];
  const bool is_placed = deployment.status != Status::waiting;
  held.until = is_placed ? deployment.expected_end : agenda_.now() + deployment.request.estimate;
  tell_of_hold(id, held, +1);
  holds_.emplace(id, std::move(held));
  return id;
}

change::HoldId Cluster::apply(change::Promise promise) {
  Claims& claims = promise.claims;
  const auto is_of_slots = [&](const Claim& claim) { return ledger().is_slot_word(claim.resource); };
  claims.erase(std::remove_if(claims.begin(), claims.end(), is_of_slots), claims.end());
  room_.promise(claims, +1);
  return add_hold({promise.request, std::move(claims), true});
}

change::HoldId Cluster::apply(change::Hold hold) {
  room_.take(hold.claims, Holder::move);
  return add_hold({hold.request, std::move(hold.claims), false});
}

void Cluster::apply(const change::Release& release) {
  if (!release.hold.valid()) return;
  const auto entry = holds_.extract(release.hold);
  const Held& held = entry.mapped();
  if (held.is_promise) {
    room_.promise(held.claims, -1);
  } else {
    room_.give_back(held.claims, Holder::move);
  }
  tell_of_hold(release.hold, held, -1);
  tell<&Listener::room_freed>();
}

void Cluster::apply(change::PartsFailed /*failed*/) {
  serving_.interrupt();
  tell<&Listener::parts_failed>();
  tell<&Listener::room_freed>();
}

void Cluster::apply(change::PartsRecovered /*recovered*/) {
  serving_.wake();
  tell<&Listener::room_freed>();
}

}  // namespace kumosim
