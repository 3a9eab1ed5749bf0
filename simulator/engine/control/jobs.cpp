#include "engine/control/jobs.hpp"

#include <cmath>

namespace kumosim {

Jobs::Jobs(const ControlContext& context, DeviceModel& devices, Observer& observer, Listener& listener)
    : context_(context),
      devices_(devices),
      observer_(observer),
      listener_(listener),
      reports_tasks_(observer.wishes().tasks) {
  if (std::ranges::any_of(context.scenario.workload.requests, &Request::is_job)) context.cluster.add_listener(*this);
}

Jobs::Work& Jobs::work_of(const Deployment& deployment) {
  const Request& request = deployment.request;
  const auto [entry, is_new] = works_.try_emplace(request.id);
  Work& work = entry->second;
  if (!is_new) return work;
  const bool may_be_killed = context_.scenario.workload.handling_of(request).overrun == Overrun::killed;
  work.jobs = this;
  work.request = request.id;
  work.goal = may_be_killed && !at_most(request.run_time(), request.estimate) ? request.estimate : request.run_time();
  return work;
}

bool Jobs::is_where_it_was(const Work& work, const Deployment& deployment) const {
  const TaskGraph& graph = context_.application_of(work.request).graph;
  auto part = work.parts.begin();
  for (const Replica& replica : deployment.placement.replicas) {
    for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance, ++part) {
      if (part == work.parts.end() || part->binding != replica.bindings[instance]) return false;
      if (part->task != &graph.task_of(instance)) return false;
    }
  }
  return part == work.parts.end();
}

void Jobs::changed(const Deployment& deployment) {
  if (!deployment.request.is_job) return;
  Work& work = work_of(deployment);
  const auto is_running = [](const ReplicaStatus& replica) { return replica.state == ReplicaStatus::State::running; };
  const bool can_work = deployment.is_placed() && std::ranges::all_of(deployment.replicas, is_running);
  if (can_work && is_where_it_was(work, deployment)) return;
  stand_still(work);
  if (can_work) {
    seat(work, deployment);
  } else if (!deployment.is_placed()) {
    context_.agenda.cancel(work.ending);
    work.ready_at = -1;
    if (deployment.has_left()) works_.erase(deployment.request.id);
  }
}

/// Before any repair, which would otherwise let it go on.
void Jobs::broke(const change::Break& broken) {
  const Deployment& deployment = context_.cluster[broken.request];
  if (deployment.request.is_job && broken.cause == change::Break::Cause::failure)
    end_in<&Jobs::fail>(Phase::failures, work_of(deployment));
}

template <auto End>
void Jobs::end_in(Phase phase, Work& work) {
  context_.agenda.cancel(work.ending);
  work.ending = context_.agenda.soon(phase, Call::to<End>(this, work.request));
}

void Jobs::seat(Work& work, const Deployment& deployment) {
  const Platform& platform = context_.scenario.platform;
  const Application& application = context_.application_of(work.request);
  const double now = context_.agenda.now();
  work.pace = pace_of(platform, deployment.placement);
  work.parts = std::vector<Part>(application.instance_count());
  auto part = work.parts.begin();
  for (const Replica& replica : deployment.placement.replicas) {
    for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance, ++part) {
      part->work = &work;
      part->task = &application.graph.task_of(instance);
      part->binding = replica.bindings[instance];
    }
  }
  if (work.ready_at < 0) work.ready_at = now + loading_of(platform, application.graph, deployment.placement);
  for (const ReplicaStatus& replica : deployment.replicas) work.ready_at = std::max(work.ready_at, replica.reloaded_at);
  if (work.ready_at <= now) return begin(work.request);
  work.loading = context_.agenda.at(work.ready_at, Phase::ends, Call::to<&Jobs::begin>(this, work.request));
}

void Jobs::begin(RequestId request) {
  Work& work = works_.at(request);
  const double seconds = (work.goal - work.done) / work.pace;
  work.running = work.parts.size();
  for (Part& part : work.parts) {
    devices_.open(part.seat, part.binding.device, demand_of(context_.scenario.platform, *part.task, part.binding),
                  request);
    part.run = devices_.start(part.seat, seconds, Completion<RunEnd>::to<&Part::ended>(&part));
  }
}

void Jobs::Part::ended(RunEnd end) { work->jobs->part_ended(*this, end); }

void Jobs::report(const Part& part) const {
  if (!reports_tasks_ || !part.run->has_begun()) return;
  observer_.task_ran(
      {part.work->request, 0, *part.task, part.binding.device, part.run->started(), context_.agenda.now()});
}

void Jobs::part_ended(Part& part, RunEnd end) {
  Work& work = *part.work;
  report(part);
  part.run = nullptr;
  if (end == RunEnd::out_of_memory) {
    work.goal = work.done;  // a task that never began holds all others back
    return end_in<&Jobs::run_out_of_memory>(Phase::departures, work);
  }
  --work.running;
  if (work.running == 0) end_in<&Jobs::finish>(Phase::departures, work);
}

void Jobs::finish(RequestId request) {
  const bool is_whole = works_.at(request).goal == context_.cluster[request].request.run_time();
  if (is_whole) return listener_.job_finished(request);
  listener_.job_stopped(request, InterruptionRecord::Cause::overrun);
}

void Jobs::stand_still(Work& work) {
  const bool has_begun = !work.parts.empty() && !context_.agenda.is_pending(work.loading);
  context_.agenda.cancel(work.loading);
  double left = 0;
  for (const Part& part : work.parts) {
    if (part.run == nullptr) continue;
    report(part);
    left = std::max(left, devices_.cancel(part.run));
  }
  if (has_begun) work.done = std::max(work.done, work.goal - left * work.pace);
  work.parts.clear();
}

bool Jobs::is_any_standing_still() const {
  return std::ranges::any_of(works_, [](const auto& entry) { return entry.second.parts.empty(); });
}

Jobs::Progress Jobs::halt(RequestId request) {
  Work& work = works_.at(request);
  stand_still(work);
  const double every = context_.scenario.workload.handling_of(context_.cluster[request].request).checkpoint;
  Progress progress{work.done, every == 0 ? work.done : 0};
  if (every > 0 && every != infinity)
    progress.saved = std::min(work.done, every * std::floor(work.done / every + 1e-9));
  work.done = progress.saved;
  return progress;
}

}  // namespace kumosim
