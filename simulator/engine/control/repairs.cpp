#include "engine/control/repairs.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/limits.hpp"
#include "model/prediction.hpp"

namespace kumosim {
namespace {

bool has_all_spares(const Placement& placement) {
  return std::ranges::all_of(placement.replicas, [](const Replica& replica) {
    return std::ranges::all_of(replica.bindings, [](const Binding& binding) { return binding.device.valid(); });
  });
}

}  // namespace

Repairs::Repairs(const Scenario& scenario, const Execution::Context& context, Health& health, Cluster& cluster,
                 Services& services, Migrations& migrations, Rounds& rounds, std::function<void()> room_freed,
                 Outcome& outcome)
    : scenario_(scenario),
      context_(context),
      agenda_(context.agenda),
      health_(health),
      cluster_(cluster),
      services_(services),
      migrations_(migrations),
      rounds_(rounds),
      room_freed_(std::move(room_freed)),
      outcome_(outcome) {
  for (const FailurePlan& plan : scenario.failures) {
    for (const Part& part : plan.parts) {
      Hazard& hazard =
          hazards_.emplace_back(Hazard{&plan, part, Random(scenario.settings.seed, "failures").child(hazards_.size())});
      agenda_.at(plan.at != infinity ? plan.at : plan.time_between.draw(hazard.random),
                 Call::to<&Repairs::fail>(this, hazards_.size() - 1));
    }
  }
  for (std::size_t i = 0; i < scenario.workload.source_moves.size(); ++i)
    agenda_.at(scenario.workload.source_moves[i].time, Call::to<&Repairs::move_source>(this, i));
}

void Repairs::set_health(const Part& part, bool failed) {
  const Health::Touched touched = health_.set(part, failed);
  context_.processors.refresh(touched);
  for (const LinkId link : touched.links) context_.network.refresh(link);
  room_freed_();
}

void Repairs::fail(std::uint64_t index) {
  if (agenda_.now() >= scenario_.settings.duration) return;
  if (outcome_.failures.size() == limits::timed_events)
    throw InputError({}, fmt::format("the run has more than the limit of {} failures", limits::timed_events));
  Hazard& hazard = hazards_[index];
  set_health(hazard.part, true);
  const double repair = hazard.plan->repair.draw(hazard.random);
  recoveries_due_ += repair != infinity ? 1 : 0;
  agenda_.at(agenda_.now() + repair, Call::to<&Repairs::recover>(this, index));

  migrations_.call_off_broken();
  std::map<RequestId, std::vector<bool>> hit;  // by replica
  for (const RequestId id : cluster_.view().running) {
    const Deployment& deployment = cluster_[id];
    if (deployment.status != Status::running || health_.works(deployment.placement)) continue;
    const Application& application = scenario_.workload.application_of(deployment.request);
    for (Replica in_use : deployment.placement.replicas) {
      for (std::size_t i = 0; i < in_use.bindings.size(); ++i) {
        if (application.task_of(i).spare) in_use.bindings[i].device = {};  // losing a spare interrupts nothing
      }
      hit[id].push_back(!health_.works(in_use));
    }
  }
  hazard.record = outcome_.failures.size();
  outcome_.failures.push_back({hazard.part, agenda_.now(), infinity, hit.size()});
  for (const auto& [id, replicas] : hit) services_.pause(id);
  services_.interrupt([&](RequestId id, std::size_t replica) {
    return hit.contains(id) && (replica >= hit[id].size() || hit[id][replica]);
  });
  // Each gives up its place only in its turn, so that nobody takes what another still uses.
  for (const auto& [id, replicas] : hit) {
    cluster_.vacate(id);
    if (!rehome(id, true)) services_.take_down(id);
    unsettled_.insert(id);
  }
  retry_soon();
  if (scenario_.policies.triggers.on_failure) rounds_.trigger("failure");
}

void Repairs::recover(std::uint64_t index) {
  Hazard& hazard = hazards_[index];
  --recoveries_due_;
  outcome_.failures[hazard.record].repaired_at = agenda_.now();
  set_health(hazard.part, false);
  services_.wake_clients();
  if (hazard.plan->at == infinity)
    agenda_.at(agenda_.now() + hazard.plan->time_between.draw(hazard.random), Call::to<&Repairs::fail>(this, index));
  if (std::exchange(awaiting_, false)) agenda_.release();
}

void Repairs::resettle(RequestId id, Placement placement, const Placement& before) {
  const double loading = reload_time(scenario_.platform, placement, before);
  cluster_.occupy(id, std::move(placement), loading);
  cluster_.suspend(id, loading);
}

bool Repairs::place_anew(RequestId id, ApplicationId application, const Placement& before) {
  Request& request = cluster_[id].request;
  const ApplicationId previous = std::exchange(request.application, application);
  Decision decision = scenario_.policies.placement->place(request, cluster_.view());
  if (!decision.placement) {
    request.application = previous;
    return false;
  }
  resettle(id, cluster_.verified(id, std::move(*decision.placement)), before);
  return true;
}

/// For a deployment that holds nothing: mends it in place, else places it anew, else as its fallback. As a last
/// resort it is mended outside its limits.
bool Repairs::rehome(RequestId id, bool was_serving) {
  const Deployment& deployment = cluster_[id];
  const Placement before = deployment.placement;
  const Placement& loaded = was_serving ? before : Placement{};
  const ApplicationId asked = scenario_.workload.requests[id].application;
  const ApplicationId fallback = scenario_.workload.applications[asked].serving.fallback_id;
  std::optional<Placement> mended = before.replicas.empty()
                                        ? std::nullopt
                                        : cluster_.view().planner.mend(deployment.request, before, cluster_.ledger());
  if (!mended || !deployment.request.accepts(mended->metrics)) {
    if (place_anew(id, asked, loaded)) return true;
    const bool ran_as_asked = deployment.request.application == asked;
    if (fallback.valid() && place_anew(id, fallback, loaded)) {
      if (ran_as_asked) before_fallback_[id] = before;
      outcome_.fallbacks += ran_as_asked ? 1 : 0;
      return true;
    }
  }
  if (mended) resettle(id, std::move(*mended), loaded);
  return mended.has_value();
}

void Repairs::stranded(RequestId id) {
  services_.take_down(id);
  unsettled_.insert(id);
  retry_soon();
}

void Repairs::retry_soon() {
  if (!unsettled_.empty() && !std::exchange(retry_planned_, true))
    agenda_.at_end_of_instant(Call::to<&Repairs::retry>(this));
}

/// Plans as if the deployment held nothing.
template <class Plan>
std::optional<Placement> Repairs::in_place_of(RequestId id, Plan plan) {
  cluster_.ledger().release(cluster_[id].placement.claims);
  std::optional<Placement> placement = plan(cluster_.view());
  cluster_.ledger().reserve(cluster_[id].placement.claims);
  return placement;
}

void Repairs::retry() {
  retry_planned_ = false;
  if (agenda_.now() >= scenario_.settings.duration) return;
  // Like deployments are not tried again in one pass.
  std::set<std::tuple<RequestShape, std::size_t, std::size_t, Status>> failed;
  bool changed = false;
  for (auto entry = unsettled_.begin(); entry != unsettled_.end();) {
    const RequestId id = *entry;
    const Deployment& deployment = cluster_[id];
    const ApplicationId asked = scenario_.workload.requests[id].application;
    const bool is_settled = deployment.status == Status::running && deployment.request.application == asked &&
                            has_all_spares(deployment.placement) &&
                            deployment.request.accepts(deployment.placement.metrics);
    entry = is_settled || deployment.status > Status::down ? unsettled_.erase(entry) : std::next(entry);
    if (is_settled || deployment.status > Status::down || deployment.moving) continue;
    const std::tuple like{deployment.request.shape(), std::size_t{asked}, std::size_t{deployment.placement.site},
                          deployment.status};
    if (failed.contains(like)) continue;
    if (improve(id)) {
      changed = true;
    } else {
      failed.insert(like);
    }
  }
  if (changed) room_freed_();
}

bool Repairs::improve(RequestId id) {
  const Deployment& deployment = cluster_[id];
  if (deployment.status == Status::down) return rehome(id, false);
  if (deployment.request.application != scenario_.workload.requests[id].application) return leave_fallback(id);
  return deployment.request.accepts(deployment.placement.metrics) ? replenish_spares(id) : follow_source(id);
}

/// Mending its old placement comes second, since that can do without spares.
bool Repairs::leave_fallback(RequestId id) {
  Request asked = cluster_[id].request;
  asked.application = scenario_.workload.requests[id].application;
  const Placement& old = before_fallback_[id];
  std::optional<Placement> placement = in_place_of(id, [&](const ClusterView& view) {
    const std::optional<Placement> fresh = scenario_.policies.placement->place(asked, view).placement;
    return fresh || old.replicas.empty() ? fresh : view.planner.mend(asked, old, view.ledger);
  });
  if (!placement || !asked.accepts(placement->metrics)) return false;
  cluster_.vacate(id);
  cluster_[id].request = asked;
  resettle(id, cluster_.verified(id, std::move(*placement)), {});
  return true;
}

/// It serves from afar, outside its limits, until the move is over.
bool Repairs::follow_source(RequestId id) {
  std::optional<Placement> placement = in_place_of(id, [&](const ClusterView& view) {
    return scenario_.policies.placement->place(cluster_[id].request, view).placement;
  });
  if (!placement) return false;
  // A move that is called off must not be made again at once, for ever.
  if (std::exchange(last_followed_.try_emplace(id, -1).first->second, agenda_.now()) == agenda_.now()) return false;
  migrations_.submit({{id, cluster_.verified(id, std::move(*placement))}}, "outside limits", 0);
  return true;
}

bool Repairs::replenish_spares(RequestId id) {
  const Deployment& deployment = cluster_[id];
  std::optional<Placement> placement = in_place_of(id, [&](const ClusterView& view) {
    return view.planner.mend(deployment.request, deployment.placement, view.ledger, true);
  });
  if (!placement || !deployment.request.accepts(placement->metrics)) return false;
  cluster_.vacate(id);
  cluster_.occupy(id, std::move(*placement), 0);
  return true;
}

void Repairs::move_source(std::uint64_t index) {
  const SourceMove& move = scenario_.workload.source_moves[index];
  for (std::size_t i = 0; i < outcome_.deployments.size() && move.time < scenario_.settings.duration; ++i) {
    const RequestId id(i);
    Deployment& deployment = cluster_[id];
    if (deployment.status > Status::down || deployment.request.source != move.from) continue;
    migrations_.call_off(id);
    deployment.request.source = move.to;
    if (deployment.status != Status::running) continue;
    cluster_.vacate(id);
    unsettled_.insert(id);
    if (std::optional<Placement> rerouted =
            cluster_.view().planner.mend(deployment.request, deployment.placement, cluster_.ledger())) {
      cluster_.occupy(id, std::move(*rerouted), 0);
    } else if (!rehome(id, true)) {
      services_.take_down(id);
    }
  }
  room_freed_();
}

bool Repairs::await_recovery() {
  if (recoveries_due_ > 0 && !std::exchange(awaiting_, true)) agenda_.hold();
  return recoveries_due_ > 0;
}

void Repairs::close() {
  for (const RequestId id : std::exchange(unsettled_, {})) {
    if (cluster_[id].status == Status::down) cluster_.remove(id, Status::lost);
  }
}

}  // namespace kumosim
