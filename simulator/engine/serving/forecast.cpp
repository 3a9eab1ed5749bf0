// When one more invocation would be done, from what is running, queued and on its way now. It is an estimate: it takes
// mean times, and knows nothing of what will arrive later.
#include <algorithm>

#include "engine/serving/replica_server.hpp"
#include "model/critical_path.hpp"

namespace kumosim {

/// When the stage will have room for one more, if its own invocations are all that fill it.
double TaskServer::stage_free_at(double seconds, double first_start, const Ahead& ahead) const {
  const std::size_t before = runs() + ahead.queued;
  if (task_->concurrency == unlimited || before < task_->concurrency * task_->batch.size) return 0;
  const double running = context_->devices.load_of(seat_).running_work / DeviceModel::share_of_run(seat_);
  const double work =
      std::min(jobs_ * seconds, running) + expected_seconds() + static_cast<double>(ahead.queued) * seconds;
  return first_start + work / static_cast<double>(task_->concurrency * task_->batch.size);
}

double TaskServer::forecast(double input, double arrival, const Ahead& ahead) const {
  const double now = context_->agenda.now();
  const DeviceType& type = context_->platform.type_of(device_);
  const DeviceLoad load = context_->devices.load_of(seat_);
  const double share = DeviceModel::share_of_run(seat_);
  const double seconds = variant_->time.mean(own_input(input)) / speed_;
  const double work_ahead = load.running_work + load.waiting_work + load.expected_work;

  double start = std::max(arrival, ready_at_) + (is_loaded_ ? 0 : variant_->load_time);
  // What is ahead is being worked off already, or will be once the first of it gets here.
  const double first_start = load.running > 0 ? now : std::max({now, ready_at_, std::min(start, ahead.first_arrival)});
  start = std::max(start, stage_free_at(seconds, first_start, ahead));
  if (type.sharing == Sharing::exclusive)
    return std::max(start, first_start + work_ahead + static_cast<double>(ahead.queued) * seconds) + seconds;

  double rivals = load.wanted + static_cast<double>(load.waiting + load.expected) * share;
  const double work_left = std::max(0.0, work_ahead - (start - first_start) * std::min(1.0, rivals));
  if (type.sharing == Sharing::reserved) {
    const std::size_t at_once = std::min(task_->concurrency, replica_->application().serving.workers);
    rivals = std::min(rivals, static_cast<double>(at_once - 1) * share);
  }
  // Each rival takes its share until it ends, or this run does.
  const double time = std::max(seconds, share * seconds + std::min(rivals * seconds, work_left));
  const std::size_t others = type.slowdown > 0 ? context_->load.of(device_).running : 0;
  return start + time * (1 + type.slowdown * static_cast<double>(others));
}

/// Workers become free in about the order in which they were taken, and the queue is dealt out among them.
double ReplicaServer::worker_free_at() const {
  const double ready = std::max(context_->agenda.now(), ready_at_);
  const std::size_t workers = application_->serving.workers;
  if (invocations() < workers) return ready;
  const std::size_t idle = workers - busy_;
  const std::size_t turn = queued() % workers;
  double free_at = ready;
  if (turn >= idle) {
    const Invocation& holder = std::next(attempts_.begin(), static_cast<std::ptrdiff_t>(turn - idle))->invocation;
    free_at = std::max(ready, holder.started + holder.expected_time);
  }
  if (queued() == 0) return free_at;
  const std::size_t rounds = queued() / workers;
  return free_at + static_cast<double>(rounds) * queue_->expected_time / static_cast<double>(queued());
}

ReplicaServer::Forecast ReplicaServer::forecast(const Invocation& invocation) {
  const double start = worker_free_at();
  const double oldest = attempts_.empty() ? start : attempts_.front().invocation.started;
  const std::vector<double>& leads = connections_.leads(invocation);
  const auto task_end = [&](std::size_t instance, double arrival) {
    return tasks_[instance].forecast(invocation.input, arrival, {queued(), oldest + leads[instance]});
  };
  const auto transfer_end = [&](std::size_t connection, double time) {
    const double bytes = graph().mean_bytes(connection, invocation.input);
    const Connections::Access access = connections_.access(connection, invocation);
    if (access.reservation != nullptr) return context_->network.forecast(*access.reservation, bytes, time);
    return context_->network.forecast(*access.route, bytes, time);
  };
  return {start, end_of_critical_path(graph(), start, task_end, transfer_end)};
}

std::size_t ReplicaServer::runs_of_others() const {
  SmallVector<std::size_t, 8> devices;
  std::size_t own = 0;
  for (std::size_t instance = 0; instance < graph().instances.size(); ++instance) {
    const DeviceId device = tasks_[instance].device();
    if (!device.valid() || context_->platform.type_of(device).sharing == Sharing::reserved) continue;
    devices.push_back(device);
    own += tasks_[instance].runs();
  }
  std::ranges::sort(devices);
  devices.erase(std::unique(devices.begin(), devices.end()), devices.end());
  std::size_t all = 0;
  for (const std::size_t device : devices) {
    const DeviceLoad load = context_->load.of(DeviceId(device));
    all += load.running + load.waiting + load.expected;
  }
  return all - std::min(all, own);
}

}  // namespace kumosim
