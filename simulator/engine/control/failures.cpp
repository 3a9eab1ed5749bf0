#include "engine/control/failures.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"

namespace kumosim {

Failures::Failures(const ControlContext& context, Health& health, Migrations& migrations, Observer& observer)
    : context_(context),
      health_(health),
      migrations_(migrations),
      observer_(observer),
      downtimes_(context.scenario.platform, health) {
  const Random random(context.scenario.settings.seed, "failures");
  for (const FailurePlan& plan : context.scenario.failures) {
    for (const Part& part : plan.parts) {
      const auto index = static_cast<std::uint32_t>(hazards_.size());
      hazards_.push_back({&plan, part, random.child(index)});
      plan_failure(index);
    }
  }
}

void Failures::plan_failure(std::uint32_t index) {
  Hazard& hazard = hazards_[index];
  const FailurePlan& plan = *hazard.plan;
  const double time = plan.at != infinity ? plan.at : context_.agenda.now() + plan.time_between.draw(hazard.random);
  context_.agenda.in_background(time, Phase::failures, Call::to<&Failures::fail>(this, index));
}

void Failures::set_health(const Part& part, bool failed) {
  downtimes_.update(context_.agenda.now(), health_.set(part, failed));
  observer_.health_changed(context_.agenda.now(), part, failed);
}

void Failures::fail(std::uint32_t index) {
  if (context_.window == Window::over) return;
  std::vector<FailureRecord>& records = context_.outcome.failures;
  if (records.size() == limits::timed_events)
    throw InputError({}, fmt::format("the run has more than the limit of {} failures", limits::timed_events));
  const double now = context_.agenda.now();
  Hazard& hazard = hazards_[index];
  hazard.recovers_at = now + hazard.plan->repair.draw(hazard.random);
  recoveries_.emplace(hazard.recovers_at, index);
  context_.agenda.in_background(hazard.recovers_at, Phase::recoveries, Call::to<&Failures::recover>(this, index));

  set_health(hazard.part, true);
  migrations_.call_off_hit(health_);
  hazard.record = records.size();
  records.push_back({hazard.part, now, infinity, break_replicas(), context_.window == Window::open});
  context_.cluster.apply(change::PartsFailed{});
}

/// Returns how many deployments are newly hit.
std::size_t Failures::break_replicas() {
  Cluster& cluster = context_.cluster;
  std::size_t hit = 0;
  for (const RequestId id : cluster.view().running) {
    const Deployment& deployment = cluster[id];
    bool is_newly_hit = false;
    for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
      const ReplicaStatus status = deployment.replicas[replica];
      const Replica& placed = deployment.placement.replicas[replica];
      if (!status.holds_room() || serves(context_.scenario.workload, health_, deployment.request, placed)) continue;
      is_newly_hit |= status.is_working();
      cluster.apply(change::Break{id, replica, change::Break::Cause::failure});
    }
    hit += is_newly_hit ? 1 : 0;
  }
  return hit;
}

void Failures::recover(std::uint32_t index) {
  const Hazard& hazard = hazards_[index];
  recoveries_.erase({hazard.recovers_at, index});
  context_.outcome.failures[hazard.record].repaired_at = context_.agenda.now();
  set_health(hazard.part, false);
  context_.cluster.apply(change::PartsRecovered{});
  if (hazard.plan->at == infinity) plan_failure(index);
}

}  // namespace kumosim
