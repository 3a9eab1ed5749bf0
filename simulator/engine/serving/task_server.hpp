#pragma once

#include <list>
#include <memory>

#include "engine/serving/context.hpp"

namespace kumosim {

/// Runs one instance of a task for the attempts that reach it: once it is loaded, within its `concurrency`, and in
/// batches. When it is paused or moved, its jobs keep the part of their work that is left.
class TaskServer {
public:
  TaskServer() = default;
  TaskServer(const TaskServer&) = delete;
  TaskServer& operator=(const TaskServer&) = delete;
  ~TaskServer();

  /// Call once, before bind().
  void attach(ReplicaServer& replica, std::size_t instance);
  /// Takes its jobs along to a device, or keeps them where they are if it is there already.
  void bind(const Binding& binding, double loading);
  /// What was loaded on its device is gone.
  void unload() { is_lost_ = true; }
  void give_up_room() {
    if (device_.valid()) context_->devices.give_up(seat_);
  }
  /// Call when its replica has paused or resumed.
  void suspend_jobs();
  void start_waiting() { start_waiting(false); }

  [[nodiscard]] DeviceId device() const { return device_; }
  [[nodiscard]] bool is_up() const { return !device_.valid() || context_->health.up(device_); }
  /// Those of its runs that its device's load counts.
  [[nodiscard]] std::size_t runs() const { return jobs_ + expected_; }

  /// An attempt has begun that will come here.
  void expect(Attempt& attempt);
  void submit(Attempt& attempt);
  /// Takes back whatever an attempt has here.
  void withdraw(Attempt& attempt);
  void finish(Job& job, RunEnd end);

  /// What stands between an invocation and this task, for a forecast.
  struct Ahead {
    std::size_t queued;    ///< invocations that wait for a worker
    double first_arrival;  ///< when the oldest in progress would get here, if nothing held it up
  };
  /// When an invocation that came at `arrival` would be done, given all tenants' work.
  [[nodiscard]] double forecast(double input, double arrival, const Ahead& ahead) const;

  void prefetch_next(int depth) const { seat_.prefetch_next(depth); }
  [[nodiscard]] const ReplicaServer* replica() const { return replica_; }

private:
  /// What is held back. Most tasks never have any.
  struct Backlog {
    std::list<std::pair<Attempt*, double>> waiting;  // with the time of joining
    std::vector<Job*> suspended;
    Agenda::Handle alarm;
    double alarm_time = 0;
  };

  Backlog& backlog();
  void count_expected(const Attempt& attempt, int sign);
  void announce_expected();
  void start_waiting(bool batch_is_due);
  void start_due_batch() { start_waiting(true); }
  void wake_when_loaded() { start_waiting(false); }
  void set_alarm(double time, Phase phase, const Call& call);
  Job& new_job();
  void add_to(Job& job, Attempt& attempt);
  void run(Job& job);
  void report(const Job& job, double started) const;
  void cancel_run(Job& job);
  void drop(Job& job);
  [[nodiscard]] double own_input(double input) const { return input / static_cast<double>(task_->parts); }
  [[nodiscard]] double expected_seconds() const {
    return expected_ * mean_base_seconds_ + expected_input_ * seconds_per_input_;
  }
  [[nodiscard]] double stage_free_at(double seconds, double first_start, const Ahead& ahead) const;

  ServingContext* context_ = nullptr;
  ReplicaServer* replica_ = nullptr;
  const Task* task_ = nullptr;
  const Variant* variant_ = nullptr;
  std::unique_ptr<Backlog> backlog_;
  double speed_ = 1;
  double mean_base_seconds_ = 0;
  double seconds_per_input_ = 0;
  double ready_at_ = 0;
  double expected_input_ = 0;
  std::uint32_t expected_ = 0;  // attempts that are on their way here, or wait here
  std::uint32_t jobs_ = 0;
  std::uint32_t instance_ = 0;
  DeviceId device_;
  bool is_loaded_ = false;  // the variant's own load_time has begun
  bool is_lost_ = false;
  DeviceModel::Seat seat_;
};

}  // namespace kumosim
