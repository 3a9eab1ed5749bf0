#include "engine/repairs.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/limits.hpp"
#include "model/prediction.hpp"

namespace kumosim {
namespace {

bool has_all_spares(const Placement& placement) {
  return std::ranges::all_of(placement.slots, [](const Slot& slot) { return slot.device.valid(); });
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
  if (winding_down_ || agenda_.now() >= scenario_.settings.duration) return;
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
    Placement in_use = deployment.placement;  // losing a spare interrupts nothing
    for (std::size_t i = 0; i < in_use.slots.size(); ++i)
      in_use.slots[i].device = application.task_of(i).spare ? DeviceId() : in_use.slots[i].device;
    for (std::size_t replica = 0; replica < application.replicas; ++replica)
      hit[id].push_back(!health_.works(in_use, replica, application.replicas));
  }
  hazard.record = outcome_.failures.size();
  outcome_.failures.push_back({hazard.part, agenda_.now(), infinity, hit.size()});
  for (const auto& [id, replicas] : hit) services_.pause(id);
  if (!hit.empty()) {
    services_.interrupt([&](RequestId id, std::size_t replica) {
      return hit.contains(id) && (replica >= hit[id].size() || hit[id][replica]);
    });
  }
  // Each gives up its place only in its turn, so that nobody takes what another still uses.
  for (const auto& [id, replicas] : hit) {
    cluster_.vacate(id);
    if (!rehome(id, true)) services_.take_down(id);
    homeless_.insert(id);
  }
  if (scenario_.policies.triggers.on_failure) rounds_.trigger("failure");
}

void Repairs::recover(std::uint64_t index) {
  Hazard& hazard = hazards_[index];
  --recoveries_due_;
  outcome_.failures[hazard.record].repaired_at = agenda_.now();
  set_health(hazard.part, false);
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
  std::vector<Move> move{{id, std::move(*decision.placement)}};
  cluster_.verify(move, PlacementPolicy::kind);
  resettle(id, std::move(move[0].to), before);
  return true;
}

/// For a deployment that holds nothing: mends it in place, else places it anew, else as its fallback. As a last
/// resort it is mended outside its limits.
bool Repairs::rehome(RequestId id, bool was_serving) {
  const Deployment& deployment = cluster_[id];
  const Placement before = deployment.placement;
  const Placement& loaded = was_serving ? before : Placement{};
  const ApplicationId asked = scenario_.workload.requests[id].application;
  const ApplicationId fallback = scenario_.workload.applications[asked].fallback_id;
  std::optional<Placement> mended =
      before.slots.empty() ? std::nullopt : cluster_.view().planner.mend(deployment.request, before, cluster_.ledger());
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
  homeless_.insert(id);
  retry_soon();
}

void Repairs::retry_soon() {
  if (!homeless_.empty() && !std::exchange(retry_planned_, true))
    agenda_.at_end_of_instant(Call::to<&Repairs::retry>(this));
}

void Repairs::retry() {
  retry_planned_ = false;
  for (auto entry = homeless_.begin(); entry != homeless_.end();) {
    const RequestId id = *entry;
    const Deployment& deployment = cluster_[id];
    const auto on_fallback = [&] {
      return deployment.request.application != scenario_.workload.requests[id].application;
    };
    if (deployment.status == Status::down && !deployment.moving) rehome(id, false);
    if (deployment.is_movable()) on_fallback() ? leave_fallback(id) : replenish_spares(id);
    const bool is_whole =
        deployment.status == Status::running && !on_fallback() && has_all_spares(deployment.placement);
    entry = is_whole || deployment.status > Status::down ? homeless_.erase(entry) : std::next(entry);
  }
}

/// Mending its old placement comes second, since that can do without spares.
void Repairs::leave_fallback(RequestId id) {
  Request asked = cluster_[id].request;
  asked.application = scenario_.workload.requests[id].application;
  const ClusterView view = cluster_.view();
  std::optional<Placement> placement = place_at_best(asked, view).placement;
  if (const auto old = before_fallback_.find(id);
      !placement && old != before_fallback_.end() && !old->second.slots.empty())
    placement = view.planner.mend(asked, old->second, view.ledger);
  if (!placement || !asked.accepts(placement->metrics)) return;
  cluster_.vacate(id);
  cluster_[id].request = asked;
  resettle(id, std::move(*placement), {});
}

void Repairs::replenish_spares(RequestId id) {
  const Deployment& deployment = cluster_[id];
  if (has_all_spares(deployment.placement)) return;
  Ledger without = cluster_.ledger();
  without.release(deployment.placement.claims);
  std::optional<Placement> whole_again =
      cluster_.view().planner.mend(deployment.request, deployment.placement, without, true);
  if (!whole_again || !deployment.request.accepts(whole_again->metrics)) return;
  cluster_.vacate(id);
  cluster_.occupy(id, std::move(*whole_again), 0);
}

void Repairs::move_source(std::uint64_t index) {
  const SourceMove& move = scenario_.workload.source_moves[index];
  for (std::size_t i = 0; i < outcome_.deployments.size(); ++i) {
    const RequestId id(i);
    Deployment& deployment = cluster_[id];
    if (deployment.status > Status::down || deployment.request.source != move.from) continue;
    migrations_.call_off(id);
    deployment.request.source = move.to;
    if (deployment.status != Status::running) continue;
    cluster_.vacate(id);
    std::optional<Placement> rerouted =
        cluster_.view().planner.mend(deployment.request, deployment.placement, cluster_.ledger());
    if (!rerouted) {
      stranded(id);
      continue;
    }
    cluster_.occupy(id, std::move(*rerouted), 0);
    if (deployment.request.accepts(deployment.placement.metrics)) continue;
    // It serves from afar, outside its limits, while it follows its source.
    Decision decision = scenario_.policies.placement->place(deployment.request, cluster_.view());
    if (!decision.placement) continue;
    std::vector<Move> moves{{id, std::move(*decision.placement)}};
    cluster_.verify(moves, PlacementPolicy::kind);
    migrations_.submit(std::move(moves), "source moved", 0);
  }
  room_freed_();
}

bool Repairs::await_recovery() {
  winding_down_ = true;
  if (recoveries_due_ > 0 && !std::exchange(awaiting_, true)) agenda_.hold();
  return recoveries_due_ > 0;
}

void Repairs::close() {
  for (const RequestId id : std::exchange(homeless_, {})) {
    if (cluster_[id].status == Status::down) cluster_.remove(id, Status::lost);
  }
}

}  // namespace kumosim
