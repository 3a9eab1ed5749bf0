#include "engine/serving/replica_server.hpp"

#include <algorithm>
#include <utility>

#include "engine/serving/dispatcher.hpp"
#include "model/step_times.hpp"

namespace kumosim {

ReplicaServer::ReplicaServer(ServingContext& context, Dispatcher& dispatcher, const Deployment& deployment,
                             std::size_t index, double loading)
    : context_(&context),
      dispatcher_(&dispatcher),
      application_(&context.scenario.workload.application_of(deployment.request)),
      tasks_(std::make_unique<TaskServer[]>(graph().instances.size())),
      request_(deployment.request.id),
      index_(static_cast<std::uint32_t>(index)) {
  for (std::size_t instance = 0; instance < graph().instances.size(); ++instance)
    tasks_[instance].attach(*this, instance);
  bind(deployment, loading);
}

ReplicaServer::~ReplicaServer() {
  if (queue_) context_->agenda.cancel(queue_->when_ready);
  context_->agenda.cancel(resuming_);
}

void ReplicaServer::bind(const Deployment& deployment, double loading) {
  const Platform& platform = context_->platform;
  const Replica& replica = deployment.placement.replicas[index_];
  site_ = site_of_work(platform, graph(), {&replica, 1}, deployment.request.mean_input(*application_),
                       deployment.placement.site);
  tier_ = platform.sites[site_].tier;
  source_node_ = deployment.request.source.node;
  loaded_at_ = std::max(loaded_at_, context_->agenda.now() + loading);
  ready_at_ = loaded_at_;
  for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance)
    tasks_[instance].bind(replica.bindings[instance], loading);
  const Connections::Reservations dropped = connections_.connect(*context_, deployment, index_);
  hold_transfers(false);
}

void ReplicaServer::move(const Deployment& deployment, double loading) {
  bind(deployment, loading);
  is_open_ = true;
  resume();
}

void ReplicaServer::pause(double until) {
  is_paused_ = true;
  ready_at_ = std::max(loaded_at_, until);
  for (std::size_t instance = 0; instance < graph().instances.size(); ++instance) {
    tasks_[instance].suspend_jobs();
    tasks_[instance].start_waiting();
  }
  hold_transfers(true);
}

void ReplicaServer::resume() {
  is_paused_ = false;
  ready_at_ = loaded_at_;
  for (std::size_t instance = 0; instance < graph().instances.size(); ++instance) tasks_[instance].start_waiting();
  resume_transfers_soon();
}

void ReplicaServer::hold_transfers(bool all) {
  for (auto attempt = attempts_.rbegin(); attempt != attempts_.rend(); ++attempt) attempt->hold_transfers(all);
}

void ReplicaServer::resume_transfers_soon() {
  context_->agenda.once(resuming_, Phase::retries, Call::to<&ReplicaServer::resume_transfers>(this));
}

void ReplicaServer::resume_transfers() {
  if (is_paused_) return;
  std::vector<Attempt*> attempts;
  for (Attempt& attempt : attempts_) attempts.push_back(&attempt);
  for (Attempt* attempt : attempts) {
    if (!attempt->resume_transfers()) fail(*attempt, Failure::hardware);
  }
  start_queued();
}

std::list<Invocation> ReplicaServer::close() {
  is_open_ = false;
  for (std::size_t instance = 0; instance < graph().instances.size(); ++instance) {
    if (!tasks_[instance].is_up()) tasks_[instance].unload();
  }
  if (!queue_) return {};
  context_->agenda.cancel(queue_->when_ready);
  return std::exchange(queue_->invocations, {});
}

void ReplicaServer::lose_source() {
  connections_.lose_source();
  hold_transfers(false);
  resume_transfers_soon();
}

void ReplicaServer::give_up_room() {
  for (std::size_t instance = 0; instance < graph().instances.size(); ++instance) tasks_[instance].give_up_room();
  connections_.give_up_room(context_->network);
}

void ReplicaServer::submit(const Invocation& invocation) {
  if (can_begin()) return begin(invocation);
  if (!queue_) queue_ = std::make_unique<Queue>();
  std::list<Invocation>& line = queue_->invocations;
  if (line.empty()) queue_->expected_time = 0;
  queue_->expected_time += invocation.expected_time;
  // Only a retry is out of turn, and it belongs near the front.
  auto place = line.end();
  if (!line.empty() && invocation.number < line.back().number)
    place = std::ranges::find_if(line, [&](const Invocation& other) { return other.number > invocation.number; });
  line.insert(place, invocation);
  start_queued();
}

void ReplicaServer::begin(const Invocation& invocation) {
  Attempt& attempt = context_->attempts.take();
  ++busy_;
  attempts_.push_back(attempt);
  attempt.begin(*this, invocation);
}

void ReplicaServer::start_queued() {
  if (queued() == 0 || is_paused_ || is_starting_) return;
  Agenda& agenda = context_->agenda;
  if (!is_ready()) {
    if (!agenda.is_pending(queue_->when_ready))
      queue_->when_ready = agenda.at(ready_at_, Phase::ends, Call::to<&ReplicaServer::start_queued>(this));
    return;
  }
  is_starting_ = true;  // an attempt with nothing to do ends as it begins
  while (queued() > 0 && busy_ < application_->serving.workers) {
    const Invocation invocation = queue_->invocations.front();
    queue_->invocations.pop_front();
    queue_->expected_time -= invocation.expected_time;
    begin(invocation);
  }
  is_starting_ = false;
}

Invocation ReplicaServer::release(Attempt& attempt) {
  attempt.leave_line();
  --busy_;
  context_->attempts.give_back(attempt);
  return attempt.invocation;
}

void ReplicaServer::prefetch_dispatcher(int depth) const {
  if (depth == 0) prefetch(dispatcher_, 0);
  if (depth == 1) dispatcher_->prefetch_clients();
}

void ReplicaServer::carry_on() {
  start_queued();
  if (!is_open_ && busy_ == 0) context_->owner.drained(*this);
}

void ReplicaServer::complete(Attempt& attempt) {
  const Invocation invocation = release(attempt);
  dispatcher_->conclude(invocation, this, Failure::none);
  carry_on();
}

void ReplicaServer::fail(Attempt& attempt, Failure failure) {
  attempt.cancel();
  const Invocation invocation = release(attempt);
  if (failure == Failure::hardware) {
    dispatcher_->take_back(invocation, *this, true);
  } else {
    dispatcher_->conclude(invocation, this, failure);
  }
  carry_on();
}

void ReplicaServer::displace(Attempt& attempt) {
  attempt.cancel();
  dispatcher_->take_back(release(attempt), *this, false);
  carry_on();
}

}  // namespace kumosim
