#include "model/task_graph.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "model/collectives.hpp"
#include "model/names.hpp"
#include "model/task_order.hpp"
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
    add_repeats();
    errors_.throw_if_any();
    add_instances();
    for (std::uint32_t flow = 0; flow < graph_.flows.size(); ++flow)
      errors_.attempt(graph_.flows[flow].from.where, [&] { connect(flow); });
    errors_.throw_if_any();
    index_connections();
    for (const auto& [flow, collective] : collectives_) add_exchanges(flow, collective);
    graph_.has_loops = !graph_.repeats.empty() || graph_.connections.size() > graph_.first_of_collectives;
    describe_steps();
  }

private:
  void describe_steps() {
    const auto forks = [](const Instance& instance) { return instance.outputs > 1; };
    graph_.has_branches = graph_.source_outputs + graph_.unfed.size() > 1 || !collectives_.empty() ||
                          std::ranges::any_of(graph_.instances, forks);
    graph_.steps_a_round = graph_.instances.size() + graph_.first_of_collectives;
    graph_.is_random = false;
    graph_.uses_input = false;
    const auto note = [&](const Work& work) {
      graph_.is_random |= !work.base.is_constant();
      graph_.uses_input |= work.per_input > 0;
    };
    for (const Flow& flow : graph_.flows) note(flow.size);
    for (const Task& task : graph_.tasks) {
      for (const Variant& variant : task.variants) note(variant.time);
      for (const Exchange& exchange : task.exchanges)
        graph_.steps_a_round += std::size_t{exchange.times} * exchange.connections.count;
    }
  }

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
    task.repeat = {};
    task.exchanges.clear();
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

  void add_repeats() {
    for (std::size_t id = 0; id < graph_.repeats.size(); ++id) {
      const Repeat& repeat = graph_.repeats[id];
      const auto add = [&](Task& task, const Location& where) {
        if (task.spare) errors_.error(where, "a spare cannot be repeated");
        if (task.repeat.valid()) errors_.error(where, in_quotes(task.name.text) + " is in a repeat already");
        task.repeat = RepeatId(id);
        task.rounds = repeat.times;
      };
      for (const Name& name : repeat.tasks) {
        if (const TaskId task = find_task(name); task.valid()) add(graph_.tasks[task], name.where);
      }
      for (Task& task : graph_.tasks) {
        if (repeat.tasks.empty() && !task.spare) add(task, repeat.where);
      }
    }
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
    for (Repeat& repeat : graph_.repeats) repeat.instances.clear();
    for (const TaskId id : order_tasks(graph_, ends_, name_)) {
      Task& task = graph_.tasks[id];
      if ((graph_.instances.size() + task.parts) * replicas_ > limits::instances) {
        throw InputError(task.name.where,
                         fmt::format("the application has more than the limit of {} task replicas", limits::instances));
      }
      task.first_instance = static_cast<std::uint32_t>(graph_.instances.size());
      for (std::uint32_t part = 0; part < task.parts; ++part) {
        if (task.repeat.valid()) graph_.repeats[task.repeat].instances.emplace_back(graph_.instances.size());
        graph_.instances.push_back({id, part, 0, 0, 0, 0, {}, {}});
      }
    }
    if (graph_.instances.empty()) throw InputError(name_.where, "the application has no task to run");
    for (std::size_t i = 0; i < graph_.instances.size(); ++i) {
      Instance& instance = graph_.instances[i];
      const TaskId leader = graph_.tasks[instance.task].leader;
      if (!leader.valid() || graph_.tasks[leader].parts == 0) continue;
      instance.leader = InstanceId(graph_.tasks[leader].first_instance + instance.part % graph_.tasks[leader].parts);
      graph_.instances[instance.leader].followers.emplace_back(i);
    }
  }

  [[nodiscard]] InstanceId instance_of(TaskId task, std::size_t part) const {
    return task.valid() ? InstanceId(graph_.tasks[task].first_instance + part) : InstanceId();
  }

  [[nodiscard]] bool is_within_repeat(std::size_t flow) const {
    const auto [from, to] = ends_[flow];
    return from.valid() && to.valid() && graph_.tasks[from].repeat == graph_.tasks[to].repeat;
  }

  void count_connections(std::size_t more) {
    all_connections_ += more;
    if (all_connections_ * replicas_ <= limits::connections) return;
    throw ValueError(fmt::format("the application has more than the limit of {} connections", limits::connections));
  }

  void connect(std::uint32_t index) {
    Flow& flow = graph_.flows[index];
    const auto [from, to] = ends_[index];
    const std::size_t senders = from.valid() ? graph_.tasks[from].parts : 1;
    const std::size_t receivers = to.valid() ? graph_.tasks[to].parts : 1;
    graph_.reserves_bandwidth |= flow.bandwidth > 0;
    if (flow.is_collective()) return connect_collective(index, senders, receivers);
    const char* usual = senders == receivers ? "one-to-one" : senders < receivers ? "scatter" : "gather";
    const TrafficPairs pairs = traffic_pairs(flow.pattern.empty() ? usual : flow.pattern, senders, receivers);
    flow.multicast = flow.pattern == "broadcast";
    flow.has_many_connections = pairs.size() > 1;
    add_connections(index, pairs, flow.multicast ? senders : pairs.size());
  }

  /// It runs among the parts of the sender, each of which then gives its result to its like in the receiver.
  void connect_collective(std::uint32_t index, std::size_t senders, std::size_t receivers) {
    Flow& flow = graph_.flows[index];
    const auto [from, to] = ends_[index];
    if (!from.valid() || !to.valid()) throw ValueError(flow.pattern + " needs a task at both ends");
    if (senders != receivers) {
      throw ValueError(
          fmt::format("{} needs as many senders as receivers, not {} and {}", flow.pattern, senders, receivers));
    }
    flow.has_many_connections = true;
    Collective collective = make_collective(flow.pattern, static_cast<std::uint32_t>(senders));
    for (const CollectiveStep& step : collective.steps) count_connections(step.messages.size());
    if (from != to) add_connections(index, traffic_pairs("one-to-one", senders, receivers), collective.result_pieces);
    collectives_.emplace_back(index, std::move(collective));
  }

  void add_connections(std::uint32_t flow, const TrafficPairs& pairs, std::size_t pieces) {
    count_connections(pairs.size());
    const auto [from, to] = ends_[flow];
    for (const auto& [sender, receiver] : pairs) {
      connections_.push_back({flow, instance_of(from, sender), instance_of(to, receiver),
                              static_cast<std::uint32_t>(pieces), waves_, !is_within_repeat(flow)});
    }
    ++waves_;
  }

  void index_connections() {
    std::ranges::stable_sort(connections_, {}, [](const Connection& c) { return c.from.valid() ? c.from + 1 : 0; });
    graph_.source_outputs = 0;
    for (std::uint32_t i = 0; i < connections_.size(); ++i) {
      const Connection& connection = connections_[i];
      if (connection.to.valid()) {
        Instance& receiver = graph_.instances[connection.to];
        ++receiver.inputs;
        if (!is_within_repeat(connection.flow)) ++receiver.inputs_from_outside;
      }
      if (!connection.from.valid()) {
        ++graph_.source_outputs;
      } else if (Instance& sender = graph_.instances[connection.from]; sender.outputs++ == 0) {
        sender.first_output = i;
      }
    }
    graph_.first_of_collectives = static_cast<std::uint32_t>(connections_.size());
    graph_.connections = std::move(connections_);
    graph_.unfed.clear();
    for (std::size_t i = 0; i < graph_.instances.size(); ++i) {
      if (graph_.instances[i].inputs == 0 && !graph_.task_of(i).spare) graph_.unfed.emplace_back(i);
    }
  }

  void add_exchanges(std::uint32_t flow, const Collective& collective) {
    const TaskId id = ends_[flow].first;
    Task& task = graph_.tasks[id];
    for (const CollectiveStep& step : collective.steps) {
      Exchange& exchange = task.exchanges.emplace_back();
      exchange.connections = {static_cast<std::uint32_t>(graph_.connections.size()),
                              static_cast<std::uint32_t>(step.messages.size())};
      exchange.of_rank.resize(task.parts);
      exchange.times = step.times;
      exchange.sender_waits = step.sender_waits;
      for (const auto& [sender, receiver] : step.messages) {
        exchange.of_rank[sender].first = ConnectionId(graph_.connections.size());
        exchange.of_rank[receiver].second = ConnectionId(graph_.connections.size());
        graph_.connections.push_back(
            {flow, instance_of(id, sender), instance_of(id, receiver), collective.pieces, waves_, false, step.times});
      }
      ++waves_;
    }
  }

  TaskGraph& graph_;
  const Platform& platform_;
  const Name& name_;
  std::size_t replicas_;
  Diagnostics& errors_;
  std::vector<FlowEnds> ends_;
  std::vector<std::pair<std::uint32_t, Collective>> collectives_;  // with their flows
  std::size_t all_connections_ = 0;
  std::uint32_t waves_ = 0;
  std::vector<Connection> connections_;
};

}  // namespace

bool Flow::is_collective() const { return std::ranges::count(collective_names(), pattern) > 0; }

void TaskGraph::prepare(const Platform& platform, const Name& name, std::size_t replicas, Diagnostics& errors) {
  Preparation(*this, platform, name, replicas, errors).run();
}

}  // namespace kumosim
