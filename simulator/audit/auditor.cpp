#include "audit/auditor.hpp"

#include <algorithm>

#include "engine/simulation.hpp"

namespace kumosim::audit {

Auditor::Auditor(const Scenario& scenario, Observer& observer) : evidence_(scenario), observer_(observer) {
  for (MakeCheck* make : {check_room, check_devices, check_links, check_replicas, check_invocations, check_requests,
                          check_bills, check_order, check_predictions, check_claims, check_jobs})
    checks_.push_back(make(evidence_));
}

Observer::Wishes Auditor::wishes() const {
  Wishes wishes = observer_.wishes();
  wishes.work = true;
  return wishes;
}

void Auditor::advance(double now) {
  if (now == evidence_.now) return;
  evidence_.require(now > evidence_.now, Law::one_order, "the clock goes back to {} s", now);
  for (const auto& check : checks_) check->instant_ended(now);
  evidence_.now = now;
}

template <class... Parameters, class... Arguments>
void Auditor::tell(void (Observer::*event)(Parameters...), const Arguments&... arguments) {
  for (const auto& check : checks_) ((*check).*event)(arguments...);
  (observer_.*event)(arguments...);
}

void Auditor::window_opened(double now) {
  advance(now);
  tell(&Observer::window_opened, now);
}

void Auditor::window_closed(double now) {
  advance(now);
  tell(&Observer::window_closed, now);
}

void Auditor::health_changed(double now, const Part& part, bool failed) {
  advance(now);
  if (failed) {
    evidence_.failed.push_back(part);
  } else {
    const auto known = std::ranges::find(evidence_.failed, part);
    evidence_.require(known != evidence_.failed.end(), Law::one_order, "a part recovers that has not failed");
    evidence_.failed.erase(known);
    evidence_.last_recovery = now;
  }
  tell(&Observer::health_changed, now, part, failed);
}

void Auditor::deployment_changing(double now, const Deployment& deployment) {
  advance(now);
  tell(&Observer::deployment_changing, now, deployment);
}

void Auditor::deployment_changed(double now, const Deployment& deployment) {
  advance(now);
  evidence_.deployments[deployment.request.id] = &deployment;
  tell(&Observer::deployment_changed, now, deployment);
}

void Auditor::reserved(double now, const Claims& claims, Holder holder, int sign) {
  advance(now);
  for (const Claim& claim : claims) {
    if (holder != Holder::move && !evidence_.platform.resources.is_slot_word(claim.resource))
      evidence_.in_service[claim.resource] += sign * claim.amount;
  }
  tell(&Observer::reserved, now, claims, holder, sign);
}

void Auditor::invocation_arrived(double now, RequestId request, std::size_t number) {
  advance(now);
  ++evidence_.unfinished[request];
  tell(&Observer::invocation_arrived, now, request, number);
}

void Auditor::invocation_ended(const InvocationEvent& event) {
  advance(event.ended);
  --evidence_.unfinished[event.request];
  tell(&Observer::invocation_ended, event);
}

void Auditor::run_began(const RunEvent& event) {
  advance(event.now);
  tell(&Observer::run_began, event);
}

void Auditor::run_stopped(const RunEvent& event) {
  advance(event.now);
  tell(&Observer::run_stopped, event);
}

void Auditor::sending_began(const SendingEvent& event) {
  advance(event.now);
  tell(&Observer::sending_began, event);
}

void Auditor::sending_stopped(double now, const void* transfer, double bytes_left) {
  advance(now);
  tell(&Observer::sending_stopped, now, transfer, bytes_left);
}

void Auditor::conclude(const Finished& run) {
  const std::vector<Group> groups = summarise_groups(run);
  const Summary summary = summarise(run, groups);
  const Report report{run.outcome, groups, summary};
  for (const Deployment& deployment : report.outcome.deployments) {
    const Deployment*& known = evidence_.deployments[deployment.request.id];
    if (known != nullptr) known = &deployment;
  }
  advance(report.outcome.end);
  for (const auto& check : checks_) check->conclude(report);
}

Outcome simulate_audited(Scenario& scenario, Recorder& recorder) {
  Auditor auditor(scenario, recorder);
  Outcome outcome = simulate(scenario, auditor);
  recorder.close(outcome);
  auditor.conclude({scenario, outcome, recorder});
  return outcome;
}

}  // namespace kumosim::audit
