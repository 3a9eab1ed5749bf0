#include "engine/control/stays.hpp"

#include "model/step_times.hpp"

namespace kumosim {
namespace {

Rejection loss_by(InterruptionRecord::Cause cause) {
  constexpr std::array reasons{"", "a request of a higher priority took its room", "it outlasted its estimate",
                               "a task found no memory on its shared device"};
  const auto number = static_cast<std::size_t>(cause);
  return {InterruptionRecord::cause_names.at(number), reasons.at(number)};
}

}  // namespace

Stays::Stays(const ControlContext& context, Migrations& migrations, DeviceModel& devices, Observer& observer)
    : context_(context), cluster_(context.cluster), migrations_(migrations), jobs_(context, devices, observer, *this) {
  cluster_.add_listener(*this);
}

void Stays::end_wait(RequestId id) {
  const double now = context_.agenda.now();
  const auto requeued = requeued_at_.extract(id);
  const double since = requeued.empty() ? cluster_[id].request.arrival : requeued.mapped();
  if (is_before(since, now)) context_.outcome.requests[id].waited += now - since;
}

void Stays::start(RequestId id, ApplicationId application, Placement placement) {
  const Scenario& scenario = context_.scenario;
  const Request& request = cluster_[id].request;
  RequestOutcome& outcome = context_.outcome.requests[id];
  end_wait(id);
  outcome.is_cut_short |= placement.is_cut_short;
  const bool is_fallback = application != scenario.workload.requests[id].application;
  if (is_fallback && scenario.settings.counts(request)) ++context_.outcome.fallbacks;
  cluster_.apply(change::Start{id, application, std::move(placement)});
  if (outcome.placed_at != infinity) return;
  outcome.placed_at = context_.agenda.now();
  outcome.initial = cluster_[id].placement.metrics;
  outcome.initial_site = site_of_work(scenario.platform, context_.application_of(id), request, cluster_[id].placement);
  if (!request.is_job) plan_end(request);
}

/// A lifetime runs from the first start, whatever happens meanwhile.
void Stays::plan_end(const Request& request) {
  const bool may_be_killed = context_.scenario.workload.handling_of(request).overrun == Overrun::killed;
  const bool is_killed = may_be_killed && !at_most(request.lifetime, request.estimate);
  const double stay = is_killed ? request.estimate : request.lifetime;
  if (is_before(context_.scenario.settings.duration, context_.agenda.now() + stay)) return;
  if (is_killed && request.until_done) {
    // It may well be done by then, or in that very instant.
    context_.agenda.in_background(context_.agenda.now() + stay, Phase::window,
                                  Call::to<&Stays::kill>(this, request.id));
    return;
  }
  const Call call = is_killed ? Call::to<&Stays::kill>(this, request.id) : Call::to<&Stays::depart>(this, request.id);
  const Agenda::Handle end = context_.agenda.after(stay, Phase::departures, call);
  if (context_.scenario.policies.preemption != Preempt::none) planned_ends_.emplace(request.id, end);
}

void Stays::kill(RequestId id) {
  if (!cluster_[id].has_left()) interrupt(id, Cause::overrun, true);
}

/// Past the window, a job stays only to keep others from having its devices to themselves.
void Stays::job_stopped(RequestId id, Cause cause) {
  if (context_.window == Window::over) return leave(id, false);
  interrupt(id, cause, cause != Cause::failure);
}

void Stays::interrupt(RequestId id, Cause cause, bool is_final) {
  const double now = context_.agenda.now();
  const Deployment& deployment = cluster_[id];
  migrations_.call_off(id);
  const Jobs::Progress progress = deployment.request.is_job ? jobs_.halt(id) : Jobs::Progress();
  const double lost_work = progress.done - (is_final ? 0 : progress.saved);
  context_.outcome.interruptions.push_back({id, cause, now, lost_work, is_final, context_.window == Window::open});
  if (is_final) {
    context_.outcome.requests[id].why_rejected = std::make_unique<Rejection>(loss_by(cause));
    return leave(id, true);
  }
  const double expected = deployment.request.is_job ? context_.scenario.workload.requests[id].estimate - progress.saved
                                                    : deployment.expected_end - now;
  requeued_at_[id] = now;
  cluster_.apply(change::Requeue{id, std::max(0.0, expected)});
}

void Stays::turn_away(RequestId id, Rejection rejection) {
  RequestOutcome& outcome = context_.outcome.requests[id];
  const bool has_run = outcome.placed_at != infinity;
  if (!has_run && rejection.cause == still_waiting) end_wait(id);
  outcome.is_cut_short |= rejection.is_cut_short;
  outcome.why_rejected = std::make_unique<Rejection>(std::move(rejection));
  if (has_run) return leave(id, true);
  cluster_.apply(change::Amend{cluster_[id].request, Status::rejected});
}

void Stays::all_ended(RequestId id) {
  if (cluster_[id].request.until_done) {
    context_.agenda.soon(Phase::departures, Call::to<&Stays::depart>(this, id));
  } else {
    context_.agenda.soon(Phase::departures, Call::to<&Stays::end_load>(this, id));
  }
}

void Stays::end_load(RequestId id) {
  if (!cluster_[id].has_left()) cluster_.apply(change::EndLoad{id});
}

void Stays::depart(RequestId id) {
  if (!cluster_[id].has_left()) leave(id, cluster_[id].status != Status::running);
}

void Stays::leave(RequestId id, bool is_lost) {
  if (cluster_[id].status == Status::waiting) end_wait(id);
  if (const auto planned = planned_ends_.extract(id); !planned.empty()) context_.agenda.cancel(planned.mapped());
  migrations_.call_off(id);
  cluster_.apply(change::Leave{id, is_lost});
  context_.outcome.requests[id].ended_at = context_.agenda.now();
}

void Stays::give_up() {
  std::vector<RequestId> down;
  for (const RequestId id : cluster_.view().running) {
    const bool is_unfinished_job = cluster_[id].request.is_job && context_.scenario.settings.duration == infinity;
    if (cluster_[id].status == Status::down || is_unfinished_job) down.push_back(id);
  }
  for (const RequestId id : down) leave(id, true);
}

}  // namespace kumosim
