#pragma once

#include <algorithm>

#include "model/task_graph.hpp"

namespace kumosim {

/// When an invocation that begins at `start` is over. `task_end` and `transfer_end` are given an instance or a
/// connection and the time at which it can begin, and return when it ends.
template <class TaskEnd, class TransferEnd>
double critical_path(const TaskGraph& graph, double start, TaskEnd task_end, TransferEnd transfer_end) {
  SmallVector<double, 16> fed_at(graph.instances.size(), start);
  double finish = start;
  const auto send = [&](std::size_t first, std::size_t count, double time) {
    for (std::size_t connection = first; connection < first + count; ++connection) {
      const InstanceId receiver = graph.connections[connection].to;
      double& arrival = receiver.valid() ? fed_at[receiver] : finish;
      arrival = std::max(arrival, transfer_end(connection, time));
    }
  };
  send(0, graph.source_outputs, start);
  for (std::size_t instance = 0; instance < graph.instances.size(); ++instance) {
    if (graph.task_of(instance).spare) continue;
    const double end = task_end(instance, fed_at[instance]);
    finish = std::max(finish, end);
    send(graph.instances[instance].first_output, graph.instances[instance].outputs, end);
  }
  return finish;
}

}  // namespace kumosim
