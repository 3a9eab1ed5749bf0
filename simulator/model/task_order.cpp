#include "model/task_order.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace kumosim {
namespace {

/// A task that must wait for another because of a flow.
struct Wait {
  TaskId first;
  TaskId then;
  std::size_t flow;
};

std::vector<Wait> waits_of(const TaskGraph& graph, const std::vector<FlowEnds>& ends) {
  std::vector<Wait> waits;
  for (std::size_t flow = 0; flow < ends.size(); ++flow) {
    const auto [from, to] = ends[flow];
    if (!from.valid() || !to.valid() || (from == to && graph.flows[flow].is_collective())) continue;
    waits.push_back({from, to, flow});
    const RepeatId left = graph.tasks[from].repeat;
    const RepeatId entered = graph.tasks[to].repeat;
    for (std::size_t other = 0; left != entered && other < graph.tasks.size(); ++other) {
      if (left.valid() && graph.tasks[other].repeat == left) waits.push_back({TaskId(other), to, flow});
      if (entered.valid() && graph.tasks[other].repeat == entered) waits.push_back({from, TaskId(other), flow});
    }
  }
  return waits;
}

}  // namespace

std::vector<TaskId> order_tasks(const TaskGraph& graph, const std::vector<FlowEnds>& ends, const Name& name) {
  const std::vector<Wait> waits = waits_of(graph, ends);
  std::vector<std::size_t> unmet(graph.tasks.size());
  std::vector<std::vector<TaskId>> fed(graph.tasks.size());
  for (const Wait& wait : waits) {
    ++unmet[wait.then];
    fed[wait.first].push_back(wait.then);
  }
  std::vector<TaskId> order;
  for (std::size_t task = 0; task < unmet.size(); ++task) {
    if (unmet[task] == 0 && !graph.tasks[task].spare) order.emplace_back(task);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const TaskId task : fed[order[next]]) {
      --unmet[task];
      if (unmet[task] == 0) order.push_back(task);
    }
  }
  for (auto wait = waits.rbegin(); wait != waits.rend(); ++wait) {
    if (unmet[wait->first] == 0 || fed[wait->then].empty()) continue;
    const Flow& flow = graph.flows[wait->flow];
    const char* hint = graph.repeats.empty() ? "" : ", as what leaves a repeat cannot come back into it";
    throw InputError(flow.from.where, fmt::format("the flows of {} form a cycle; task {} would wait for ever{}",
                                                  in_quotes(name.text), in_quotes(flow.to.text), hint));
  }
  for (std::size_t task = 0; task < unmet.size(); ++task) {
    if (graph.tasks[task].spare) order.emplace_back(task);
  }
  return order;
}

}  // namespace kumosim
