#include "model/task_graph.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "model/names.hpp"
#include "model/traffic.hpp"

namespace kumosim {
namespace {

class Preparation {
public:
  Preparation(TaskGraph& graph, const Platform& platform, const Name& name, std::size_t replicas, Diagnostics& errors)
      : graph_(graph), platform_(platform), name_(name), replicas_(replicas), errors_(errors) {}

  void run() {
    for (Task& task : graph_.tasks) prepare(task);
    for (const Flow& flow : graph_.flows) ends_.emplace_back(end_of(flow.from), end_of(flow.to));
    errors_.throw_if_any();
    add_instances();
    for (std::size_t flow = 0; flow < graph_.flows.size(); ++flow)
      errors_.attempt(graph_.flows[flow].from.where, [&] { connect(flow); });
    errors_.throw_if_any();
    index_connections();
  }

private:
  TaskId find_task(const Name& name) {
    std::vector<std::string> known;
    for (const Task& task : graph_.tasks) {
      if (task.name.text == name.text) return TaskId(known.size());
      known.push_back(task.name.text);
    }
    errors_.error(name.where, unknown_name("task", name.text, known));
    return {};
  }

  TaskId end_of(const Name& name) { return name.text == "source" ? TaskId() : find_task(name); }

  void prepare(Task& task) {
    for (Variant& variant : task.variants) {
      variant.demands.clear();
      for (const DeviceType* type : platform_.device_types) variant.demands.push_back(demand_of(variant, *type));
    }
    if (!task.with.empty()) task.leader = find_task(task.with);
    if (task.leader.valid() && !graph_.tasks[task.leader].with.empty()) {
      errors_.error(task.with.where, in_quotes(task.with.text) + " is itself placed with another task; name that one");
    }
    task.at_source = task.at.text == "source";
    if (!task.at.empty() && !task.at_source)
      errors_.attempt(task.at.where, [&] { task.sites = select_sites(platform_, task.at.text); });
    if (!task.on_every_node) return;
    task.spread = true;
    task.parts = 1;
    for (const Site& site : platform_.sites) {
      const auto runs = [&](DeviceId id) {
        const auto runs_there = [&](const Variant& variant) {
          return variant.demands[platform_.devices[id].type].runs;
        };
        return std::ranges::any_of(task.variants, runs_there);
      };
      const auto capable = [&](NodeId id) { return std::ranges::any_of(platform_.nodes[id].devices, runs); };
      task.parts = std::max(task.parts, static_cast<std::size_t>(std::ranges::count_if(site.nodes, capable)));
    }
  }

  /// Tasks in the order written, except that each comes after those that feed it.
  [[nodiscard]] std::vector<TaskId> flow_order() const {
    std::vector<std::size_t> unmet(graph_.tasks.size());
    std::vector<std::vector<TaskId>> fed(graph_.tasks.size());
    for (const auto& [from, to] : ends_) {
      if (!from.valid() || !to.valid()) continue;
      ++unmet[to];
      fed[from].push_back(to);
    }
    std::vector<TaskId> order;
    for (std::size_t task = 0; task < unmet.size(); ++task) {
      if (unmet[task] == 0 && !graph_.tasks[task].spare) order.emplace_back(task);
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (const TaskId task : fed[order[next]]) {
        if (--unmet[task] == 0) order.push_back(task);
      }
    }
    for (std::size_t flow = ends_.size(); flow-- > 0;) {
      const auto [from, to] = ends_[flow];
      if (!from.valid() || !to.valid() || unmet[from] == 0 || fed[to].empty()) continue;
      throw InputError(graph_.flows[flow].from.where,
                       fmt::format("the flows of {} form a cycle; task {} would wait for ever", in_quotes(name_.text),
                                   in_quotes(graph_.flows[flow].to.text)));
    }
    for (std::size_t task = 0; task < unmet.size(); ++task) {
      if (graph_.tasks[task].spare) order.emplace_back(task);
    }
    return order;
  }

  void add_instances() {
    for (std::size_t flow = 0; flow < ends_.size(); ++flow) {
      const auto is_spare = [&](TaskId task) { return task.valid() && graph_.tasks[task].spare; };
      const auto [from, to] = ends_[flow];
      if (is_spare(from) || is_spare(to)) throw InputError(graph_.flows[flow].from.where, "a spare cannot have flows");
      if (!from.valid() && !to.valid())
        throw InputError(graph_.flows[flow].from.where, "a flow needs a task at one end");
    }
    graph_.instances.clear();
    first_instance_.resize(graph_.tasks.size());
    for (const TaskId id : flow_order()) {
      const Task& task = graph_.tasks[id];
      if ((graph_.instances.size() + task.parts) * replicas_ > limits::instances) {
        throw InputError(task.name.where,
                         fmt::format("the application has more than the limit of {} task replicas", limits::instances));
      }
      first_instance_[id] = graph_.instances.size();
      for (std::uint32_t part = 0; part < task.parts; ++part) graph_.instances.push_back({id, part, 0, 0, 0, {}, {}});
    }
    if (graph_.instances.empty()) throw InputError(name_.where, "the application has no task to run");
    for (std::size_t i = 0; i < graph_.instances.size(); ++i) {
      Instance& instance = graph_.instances[i];
      const TaskId leader = graph_.tasks[instance.task].leader;
      if (!leader.valid() || graph_.tasks[leader].parts == 0) continue;
      instance.leader = InstanceId(first_instance_[leader] + instance.part % graph_.tasks[leader].parts);
      graph_.instances[instance.leader].followers.emplace_back(i);
    }
  }

  void connect(std::size_t index) {
    Flow& flow = graph_.flows[index];
    const auto [from, to] = ends_[index];
    const std::size_t senders = from.valid() ? graph_.tasks[from].parts : 1;
    const std::size_t receivers = to.valid() ? graph_.tasks[to].parts : 1;
    const char* usual = senders == receivers ? "one-to-one" : senders < receivers ? "scatter" : "gather";
    const TrafficPairs pairs = traffic_pairs(flow.pattern.empty() ? usual : flow.pattern, senders, receivers);
    flow.multicast = flow.pattern == "broadcast";
    flow.has_many_connections = pairs.size() > 1;
    const auto pieces = static_cast<std::uint32_t>(flow.multicast ? senders : pairs.size());
    if ((connections_.size() + pairs.size()) * replicas_ > limits::connections) {
      throw ValueError(fmt::format("the application has more than the limit of {} connections", limits::connections));
    }
    const auto instance = [&](TaskId task, std::size_t part) {
      return task.valid() ? InstanceId(first_instance_[task] + part) : InstanceId();
    };
    for (const auto& [sender, receiver] : pairs)
      connections_.push_back({static_cast<std::uint32_t>(index), instance(from, sender), instance(to, receiver), pieces,
                              static_cast<std::uint32_t>(index)});
    graph_.reserves_bandwidth |= flow.bandwidth > 0;
  }

  void index_connections() {
    std::ranges::stable_sort(connections_, {}, [](const Connection& c) { return c.from.valid() ? c.from + 1 : 0; });
    graph_.source_outputs = 0;
    for (std::uint32_t i = 0; i < connections_.size(); ++i) {
      const Connection& connection = connections_[i];
      if (connection.to.valid()) ++graph_.instances[connection.to].inputs;
      if (!connection.from.valid()) {
        ++graph_.source_outputs;
      } else if (Instance& sender = graph_.instances[connection.from]; sender.outputs++ == 0) {
        sender.first_output = i;
      }
    }
    graph_.connections = std::move(connections_);
    graph_.unfed.clear();
    for (std::size_t i = 0; i < graph_.instances.size(); ++i) {
      if (graph_.instances[i].inputs == 0 && !graph_.task_of(i).spare) graph_.unfed.emplace_back(i);
    }
  }

  TaskGraph& graph_;
  const Platform& platform_;
  const Name& name_;
  std::size_t replicas_;
  Diagnostics& errors_;
  std::vector<std::pair<TaskId, TaskId>> ends_;
  std::vector<std::size_t> first_instance_;
  std::vector<Connection> connections_;
};

}  // namespace

void TaskGraph::prepare(const Platform& platform, const Name& name, std::size_t replicas, Diagnostics& errors) {
  Preparation(*this, platform, name, replicas, errors).run();
}

}  // namespace kumosim
