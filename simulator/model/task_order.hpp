#pragma once

#include <vector>

#include "model/task_graph.hpp"

namespace kumosim {

/// The tasks at the ends of a flow. One that is not valid is the source.
using FlowEnds = std::pair<TaskId, TaskId>;

/// Tasks in the order written, except that each comes after those that feed it, a repeat after all that feed any of its
/// tasks, and spares last. Throws InputError for a cycle. `name` is the application's.
std::vector<TaskId> order_tasks(const TaskGraph& graph, const std::vector<FlowEnds>& ends, const Name& name);

}  // namespace kumosim
