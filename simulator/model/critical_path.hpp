#pragma once

#include <algorithm>

#include "model/task_graph.hpp"

namespace kumosim {

/// A clock for CriticalPath whose times are numbers.
struct InSeconds {
  using Time = double;

  static double later(double one, double other) { return std::max(one, other); }
  static double after_rounds(double begin, double end, std::size_t count) {
    return end + static_cast<double>(count) * (end - begin);
  }
};

/// Follows one invocation through its graph. `TaskEnd` and `TransferEnd` are given an instance or a connection and the
/// time at which it can begin, and return when it ends.
template <class Clock, class TaskEnd, class TransferEnd>
class CriticalPath {
public:
  using Time = typename Clock::Time;

  CriticalPath(const TaskGraph& graph, Clock& clock, Time start, TaskEnd task_end, TransferEnd transfer_end)
      : graph_(graph),
        clock_(clock),
        task_end_(task_end),
        transfer_end_(transfer_end),
        start_(start),
        finish_(start),
        times_(graph.instances.size(), start) {}

  /// When the invocation is over. Of a repeat it follows the last round and `early_rounds` before it, at least two.
  /// Any between are taken to be as long as the one before them.
  Time follow(std::size_t early_rounds = 2) {
    for (std::size_t connection = 0; connection < graph_.source_outputs; ++connection) send(connection, start_);
    for (std::size_t first = 0; first < graph_.instances.size(); first += graph_.task_of(first).parts) {
      const Task& task = graph_.task_of(first);
      if (task.spare) break;
      if (!task.repeat.valid()) {
        run(task, true);
      } else if (graph_.repeats[task.repeat].instances[0] == first) {
        repeat(graph_.repeats[task.repeat], early_rounds);
      }
    }
    return finish_;
  }

private:
  void send(std::size_t connection, Time time) {
    const InstanceId receiver = graph_.connections[connection].to;
    Time& arrival = receiver.valid() ? times_[receiver] : finish_;
    arrival = clock_.later(arrival, transfer_end_(connection, time));
  }

  /// Returns when its last part ends.
  Time run(const Task& task, bool is_last_round) {
    const std::size_t end = task.first_instance + task.parts;
    for (std::size_t instance = task.first_instance; instance < end; ++instance)
      times_[instance] = task_end_(instance, times_[instance]);
    for (const Exchange& exchange : task.exchanges) pass_messages(exchange, task);
    Time latest = start_;
    for (std::size_t instance = task.first_instance; instance < end; ++instance) {
      latest = clock_.later(latest, times_[instance]);
      const Instance& sender = graph_.instances[instance];
      for (std::size_t output = sender.first_output; output < sender.first_output + sender.outputs; ++output) {
        if (is_last_round || !graph_.connections[output].leaves_repeat) send(output, times_[instance]);
      }
    }
    finish_ = clock_.later(finish_, latest);
    return latest;
  }

  void pass_messages(const Exchange& exchange, const Task& task) {
    std::vector<Time> before(task.parts);
    for (std::uint32_t time = 0; time < exchange.times; ++time) {
      std::copy_n(times_.begin() + task.first_instance, task.parts, before.begin());
      for (const std::size_t message : exchange.connections) {
        const Connection& joined = graph_.connections[message];
        const Time begins =
            clock_.later(before[joined.from - task.first_instance], before[joined.to - task.first_instance]);
        times_[joined.to] = transfer_end_(message, begins);
        if (exchange.sender_waits) times_[joined.from] = times_[joined.to];
      }
    }
  }

  /// Returns when the round ends.
  Time run_round(const Repeat& repeat, bool is_last) {
    Time end = start_;
    for (const InstanceId instance : repeat.instances) {
      if (graph_.instances[instance].part == 0) end = clock_.later(end, run(graph_.task_of(instance), is_last));
    }
    return end;
  }

  void repeat(const Repeat& repeat, std::size_t early_rounds) {
    const std::size_t followed = std::min(repeat.times - 1, early_rounds);
    const std::size_t skipped = repeat.times - 1 - followed;
    Time begin = start_;
    for (std::size_t round = 1; round <= followed; ++round) {
      const Time end = run_round(repeat, false);
      begin = round == followed && skipped > 0 ? clock_.after_rounds(begin, end, skipped) : end;
      for (const InstanceId instance : repeat.instances) times_[instance] = begin;
    }
    run_round(repeat, true);
  }

  const TaskGraph& graph_;
  Clock& clock_;
  TaskEnd task_end_;
  TransferEnd transfer_end_;
  Time start_;
  Time finish_;
  SmallVector<Time, 16> times_;  // by instance: when it is fed, and then when it ends
};

/// When an invocation that begins at `start` is over, in seconds.
template <class TaskEnd, class TransferEnd>
double end_of_critical_path(const TaskGraph& graph, double start, TaskEnd task_end, TransferEnd transfer_end) {
  InSeconds clock;
  return CriticalPath(graph, clock, start, task_end, transfer_end).follow();
}

}  // namespace kumosim
