#pragma once

#include <algorithm>

#include "model/task_graph.hpp"

namespace kumosim {

/// Follows one invocation through its graph. `TaskEnd` and `TransferEnd` are given an instance or a connection and the
/// time at which it can begin, and return when it ends.
template <class TaskEnd, class TransferEnd>
class CriticalPath {
public:
  CriticalPath(const TaskGraph& graph, double start, TaskEnd task_end, TransferEnd transfer_end)
      : graph_(graph),
        task_end_(task_end),
        transfer_end_(transfer_end),
        start_(start),
        finish_(start),
        times_(graph.instances.size(), start) {}

  /// When the invocation is over.
  double follow() {
    for (std::size_t connection = 0; connection < graph_.source_outputs; ++connection) send(connection, start_);
    for (std::size_t first = 0; first < graph_.instances.size(); first += graph_.task_of(first).parts) {
      const Task& task = graph_.task_of(first);
      if (task.spare) break;
      if (!task.repeat.valid()) {
        run(task, true);
      } else if (graph_.repeats[task.repeat].instances[0] == first) {
        repeat(graph_.repeats[task.repeat]);
      }
    }
    return finish_;
  }

private:
  void send(std::size_t connection, double time) {
    const InstanceId receiver = graph_.connections[connection].to;
    double& arrival = receiver.valid() ? times_[receiver] : finish_;
    arrival = std::max(arrival, transfer_end_(connection, time));
  }

  /// Returns when its last part ends.
  double run(const Task& task, bool is_last_round) {
    const std::size_t end = task.first_instance + task.parts;
    for (std::size_t instance = task.first_instance; instance < end; ++instance)
      times_[instance] = task_end_(instance, times_[instance]);
    for (const Exchange& exchange : task.exchanges) pass_messages(exchange, task);
    double latest = start_;
    for (std::size_t instance = task.first_instance; instance < end; ++instance) {
      latest = std::max(latest, times_[instance]);
      const Instance& sender = graph_.instances[instance];
      for (std::size_t output = sender.first_output; output < sender.first_output + sender.outputs; ++output) {
        if (is_last_round || !graph_.connections[output].leaves_repeat) send(output, times_[instance]);
      }
    }
    finish_ = std::max(finish_, latest);
    return latest;
  }

  void pass_messages(const Exchange& exchange, const Task& task) {
    const auto ranks = times_.begin() + task.first_instance;
    std::vector<double> durations;
    for (const std::size_t connection : exchange.connections) {
      const double ready = times_[graph_.connections[connection].from];
      durations.push_back(transfer_end_(connection, ready) - ready);
    }
    std::vector<double> before(task.parts);
    for (std::uint32_t time = 0; time < exchange.times; ++time) {
      std::copy_n(ranks, task.parts, before.begin());
      for (std::size_t message = 0; message < durations.size(); ++message) {
        const Connection& joined = graph_.connections[exchange.connections.at(message)];
        const double begins =
            std::max(before[joined.from - task.first_instance], before[joined.to - task.first_instance]);
        times_[joined.to] = begins + durations[message];
        if (exchange.sender_waits) times_[joined.from] = times_[joined.to];
      }
    }
  }

  /// Returns when the round ends.
  double run_round(const Repeat& repeat, bool is_last) {
    double end = start_;
    for (const InstanceId instance : repeat.instances) {
      if (graph_.instances[instance].part == 0) end = std::max(end, run(graph_.task_of(instance), is_last));
    }
    return end;
  }

  void begin_round(const Repeat& repeat, double time) {
    for (const InstanceId instance : repeat.instances) times_[instance] = time;
  }

  /// All rounds between the first and the last take the same time.
  void repeat(const Repeat& repeat) {
    if (repeat.times > 1) {
      double last_begins = run_round(repeat, false);
      if (repeat.times > 2) {
        begin_round(repeat, last_begins);
        last_begins += static_cast<double>(repeat.times - 2) * (run_round(repeat, false) - last_begins);
      }
      begin_round(repeat, last_begins);
    }
    run_round(repeat, true);
  }

  const TaskGraph& graph_;
  TaskEnd task_end_;
  TransferEnd transfer_end_;
  double start_;
  double finish_;
  SmallVector<double, 16> times_;  // by instance: when it is fed, and then when it ends
};

}  // namespace kumosim
