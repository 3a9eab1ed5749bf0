#include "engine/serving/task_server.hpp"

#include <algorithm>

#include "engine/serving/replica_server.hpp"

namespace kumosim {

using StepState = Attempt::TaskStep::State;

TaskServer::~TaskServer() {
  if (backlog_) context_->agenda.cancel(backlog_->alarm);
}

void TaskServer::attach(ReplicaServer& replica, std::size_t instance) {
  context_ = &replica.context();
  replica_ = &replica;
  task_ = &replica.graph().task_of(instance);
  instance_ = static_cast<std::uint32_t>(instance);
}

void TaskServer::bind(const Binding& binding, double loading) {
  if (task_->spare) return;
  const Variant* variant = &task_->variants[binding.variant];
  if (binding.device == device_ && variant == variant_ && !is_lost_) return;
  if (device_.valid()) {
    suspend_jobs();
    context_->devices.expect(seat_, 0, 0);
  }
  device_ = binding.device;
  variant_ = variant;
  speed_ = context_->platform.type_of(device_).speed;
  mean_base_seconds_ = variant->time.base.mean() / speed_;
  seconds_per_input_ = own_input(variant->time.per_input) / speed_;
  ready_at_ = loading > 0 ? context_->agenda.now() + loading : 0;
  is_loaded_ = variant->load_time == 0;
  is_lost_ = false;
  context_->devices.open(seat_, device_, demand_of(context_->platform, *task_, binding), replica_->request());
  announce_expected();
}

void TaskServer::suspend_jobs() {
  if (jobs_ == 0) return;
  const std::size_t first = backlog().suspended.size();
  // The latest first, since cancelling a run may let the device begin the next.
  for (auto attempt = replica_->attempts().rbegin(); attempt != replica_->attempts().rend(); ++attempt) {
    Job* job = attempt->step(instance_).job;
    if (job == nullptr || job->run == nullptr) continue;
    cancel_run(*job);
    backlog_->suspended.push_back(job);
  }
  std::reverse(backlog_->suspended.begin() + static_cast<std::ptrdiff_t>(first), backlog_->suspended.end());
}

/// The job keeps the part of its work that is left.
void TaskServer::cancel_run(Job& job) {
  const double started = job.run->started();
  const double seconds = job.run->seconds();
  const double seconds_left = context_->devices.cancel(job.run);
  job.run = nullptr;
  if (seconds_left < seconds) report(job, started);
  if (seconds > 0) job.part_left *= seconds_left / seconds;
}

TaskServer::Backlog& TaskServer::backlog() {
  if (!backlog_) backlog_ = std::make_unique<Backlog>();
  return *backlog_;
}

void TaskServer::expect(Attempt& attempt) {
  if (task_->spare) {
    attempt.step(instance_).state = StepState::done;
  } else {
    count_expected(attempt, +1);
  }
}

void TaskServer::count_expected(const Attempt& attempt, int sign) {
  expected_ += static_cast<std::uint32_t>(sign);
  expected_input_ = expected_ == 0 ? 0 : expected_input_ + sign * attempt.invocation.input;
  announce_expected();
}

void TaskServer::announce_expected() { context_->devices.expect(seat_, expected_, expected_seconds()); }

void TaskServer::submit(Attempt& attempt) {
  const double now = context_->agenda.now();
  const bool is_held_back = backlog_ && (!backlog_->waiting.empty() || !backlog_->suspended.empty());
  const bool is_ready = is_loaded_ && ready_at_ <= now && !replica_->is_paused();
  if (is_ready && !is_held_back && jobs_ < task_->concurrency && task_->batch.size == 1) {
    Job& job = new_job();
    add_to(job, attempt);
    return run(job);
  }
  attempt.step(instance_).state = StepState::waiting;
  backlog().waiting.emplace_back(&attempt, now);
  start_waiting();
}

void TaskServer::start_waiting(bool batch_is_due) {
  if (!backlog_) return;
  Agenda& agenda = context_->agenda;
  auto& waiting = backlog_->waiting;
  if (replica_->is_paused() || (waiting.empty() && backlog_->suspended.empty())) return agenda.cancel(backlog_->alarm);
  if (!is_loaded_) {
    is_loaded_ = true;
    ready_at_ = std::max(ready_at_, agenda.now()) + variant_->load_time;
  }
  if (is_before(agenda.now(), ready_at_))
    return set_alarm(ready_at_, Phase::ends, Call::to<&TaskServer::wake_when_loaded>(this));
  for (Job* job : backlog_->suspended) run(*job);
  backlog_->suspended.clear();
  while (!waiting.empty() && jobs_ < task_->concurrency) {
    // A batch that is not full waits at least to the end of the instant, for others that arrive in it.
    const double due = std::max(waiting.front().second, ready_at_) + task_->batch.wait;
    if (waiting.size() < task_->batch.size && (!batch_is_due || is_before(agenda.now(), due)))
      return set_alarm(due, Phase::last, Call::to<&TaskServer::start_due_batch>(this));
    Job& job = new_job();
    while (!waiting.empty() && job.attempts.size() < task_->batch.size) {
      add_to(job, *waiting.front().first);
      waiting.pop_front();
    }
    run(job);
  }
  agenda.cancel(backlog_->alarm);
}

void TaskServer::set_alarm(double time, Phase phase, const Call& call) {
  Agenda& agenda = context_->agenda;
  if (agenda.is_pending(backlog_->alarm) && backlog_->alarm_time == time) return;
  agenda.cancel(backlog_->alarm);
  backlog_->alarm = agenda.at(time, phase, call);
  backlog_->alarm_time = time;
}

Job& TaskServer::new_job() {
  Job& job = context_->jobs.take();
  job.server = this;
  job.part_left = 1;
  job.attempts.clear();
  ++jobs_;
  return job;
}

void TaskServer::add_to(Job& job, Attempt& attempt) {
  Attempt::TaskStep& step = attempt.step(instance_);
  step.state = StepState::in_job;
  step.job = &job;
  job.attempts.push_back(&attempt);
  count_expected(attempt, -1);
}

void TaskServer::run(Job& job) {
  double longest = 0;
  for (const Attempt* attempt : job.attempts) {
    const Invocation& invocation = attempt->invocation;
    longest = std::max(longest, invocation.draw_time(variant_->time, own_input(invocation.input), instance_,
                                                     attempt->round_of(instance_)));
  }
  const double for_further_items = static_cast<double>(job.attempts.size() - 1) * task_->batch.time_per_item;
  const double seconds = job.part_left * (longest + for_further_items) / speed_;
  job.run = context_->devices.start(seat_, seconds, Completion<RunEnd>::to<&Job::end>(&job));
}

void TaskServer::report(const Job& job, double started) const {
  if (!context_->wishes.tasks) return;
  const std::size_t invocation = job.attempts[0]->invocation.number;
  context_->observer.task_ran({replica_->request(), invocation, *task_, device_, started, context_->agenda.now()});
}

void TaskServer::finish(Job& job, RunEnd end) {
  if (end == RunEnd::done) report(job, job.run->started());
  for (Attempt* attempt : job.attempts) attempt->step(instance_) = {nullptr, 0, StepState::done};
  --jobs_;
  start_waiting();
  for (Attempt* attempt : job.attempts) {
    if (end == RunEnd::done) {
      attempt->task_ended(instance_);
    } else {
      replica_->fail(*attempt, Failure::out_of_memory);
    }
  }
  context_->jobs.give_back(job);
}

void TaskServer::withdraw(Attempt& attempt) {
  const Attempt::TaskStep step = attempt.step(instance_);
  if (step.state == StepState::done) return;
  attempt.step(instance_) = {nullptr, 0, StepState::done};
  if (step.state == StepState::in_job) {
    auto& attempts = step.job->attempts;
    if (attempts.size() == 1) {
      drop(*step.job);
    } else {
      attempts.erase(std::ranges::find(attempts, &attempt));
    }
  } else {
    count_expected(attempt, -1);
  }
  if (step.state == StepState::waiting) {
    auto& waiting = backlog_->waiting;
    waiting.erase(std::ranges::find_if(waiting, [&](const auto& entry) { return entry.first == &attempt; }));
  }
  start_waiting();
}

void TaskServer::drop(Job& job) {
  if (job.run != nullptr) {
    cancel_run(job);
  } else {
    std::erase(backlog_->suspended, &job);
  }
  --jobs_;
  context_->jobs.give_back(job);
}

}  // namespace kumosim
