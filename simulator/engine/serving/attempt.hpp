#pragma once

#include "engine/resources/device_model.hpp"
#include "engine/resources/transfer.hpp"
#include "engine/serving/invocation.hpp"
#include "engine/serving/loops.hpp"

namespace kumosim {

class Attempt;
class ReplicaServer;
class TaskServer;

/// One run of a task, for one attempt or for a batch of them. It has no `run` while it is being moved.
struct Job {
  TaskServer* server = nullptr;
  DeviceModel::Run* run = nullptr;
  double part_left = 1;  ///< when `run` was started
  SmallVector<Attempt*, 1> attempts;

  void end(RunEnd end);
  void prefetch_next(int depth) const;
};

/// One try at taking an invocation through a replica's task graph. It knows all the work that it has started, so that
/// it can take it back or along.
class Attempt : public InLine {
public:
  /// Where it stands with one task.
  struct TaskStep {
    enum class State : std::uint8_t { ahead, waiting, in_job, done };

    Job* job = nullptr;
    std::uint32_t inputs = 0;  ///< that have arrived
    State state = State::ahead;
  };

  Invocation invocation;

  void begin(ReplicaServer& server, const Invocation& begun);
  /// Null once it is over.
  [[nodiscard]] ReplicaServer* server() const { return server_; }
  [[nodiscard]] TaskStep& step(std::size_t instance) { return tasks_[instance]; }
  [[nodiscard]] std::uint32_t round_of(std::size_t instance) const {
    return has_loops_ ? loops_->round_of(instance) : 0;
  }

  void task_ended(std::size_t instance);
  /// Takes back all that it has started, and leaves its replica. Nothing is reported.
  void cancel();
  /// Whether it has work or data on a part that is down.
  [[nodiscard]] bool is_hit() const;

  /// Stops its transfers: all of them, or those whose connections now lead another way.
  void hold_transfers(bool all);
  /// Sends what is left of those that were stopped or put off. Returns false if one has no working route.
  bool resume_transfers();
  void prefetch_next(int depth) const;

private:
  /// Where it stands with one connection.
  struct TransferStep {
    Transfer* transfer = nullptr;
    double held_bytes = -1;  // to be sent when it can be; negative for none
  };

  void send_outputs(std::size_t instance);
  void begin_round(const Repeat& repeat);
  void go_on(const Loops::Next& next);
  void send(std::uint32_t connection);
  bool try_to_send(std::uint32_t connection, double bytes);
  void transfer_ended(std::uint32_t connection, TransferEnd end);
  void receive(std::size_t connection);
  void end_step();
  [[nodiscard]] bool is_down(InstanceId end) const;

  ReplicaServer* server_ = nullptr;
  std::uint32_t open_steps_ = 0;
  bool has_loops_ = false;
  SmallVector<TaskStep, 1> tasks_;
  SmallVector<TransferStep, 1> transfers_;
  std::unique_ptr<Loops> loops_;
};

}  // namespace kumosim
