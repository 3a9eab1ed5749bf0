#include "model/application.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "model/names.hpp"
#include "model/traffic.hpp"

namespace kumosim {
namespace {

Demand demand_of(const Variant& variant, const DeviceType& device) {
  Demand demand;
  const auto is_model = [&](const Name& model) { return model.text == device.model; };
  if (variant.device.text != device.kind || (!variant.models.empty() && std::ranges::none_of(variant.models, is_model)))
    return demand;
  const bool reserved = device.sharing == Sharing::reserved;
  demand.needs = variant.needs;
  if (reserved && demand.needs == Resources{}) demand.needs[share] = whole;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    // A share of a device is that share of all it has, so that it competes with needs stated in other terms.
    __extension__ using Wide = __int128;
    if (demand.needs[d] == 0)
      demand.needs[d] = static_cast<Amount>(Wide{device.capacity[d]} * std::min(demand.needs[share], whole) / whole);
    if (demand.needs[d] > device.capacity[d]) return demand;
    if (demand.needs[d] > 0)
      demand.fraction =
          std::max(demand.fraction, static_cast<double>(demand.needs[d]) / static_cast<double>(device.capacity[d]));
  }
  demand.runs = true;
  if (reserved) {
    demand.claim = demand.needs;
    demand.load = demand.fraction;
    return demand;
  }
  // The smallest claim there is: it holds nothing back, and lets the ledger count the device's tenants.
  demand.claim[share] = 1;
  if (device.sharing == Sharing::time_shared && device.capacity[cores] > 0) {
    const Amount used = demand.needs[cores] > 0 ? demand.needs[cores] : std::min(whole, device.capacity[cores]);
    demand.load = static_cast<double>(used) / static_cast<double>(device.capacity[cores]);
  } else if (device.sharing == Sharing::time_shared && demand.needs[share] > 0) {
    demand.load = static_cast<double>(demand.needs[share]) / whole;
  }
  if (demand.fraction == 0) demand.fraction = demand.load;
  return demand;
}

class Preparation {
public:
  Preparation(Application& application, const Platform& platform) : app_(application), platform_(platform) {}

  void run() {
    for (Task& task : app_.tasks) prepare(task);
    resolve_places();
    for (const Flow& flow : app_.flows) ends_.emplace_back(end_of(flow.from), end_of(flow.to));
    errors_.throw_if_any();
    add_instances();
    for (std::size_t flow = 0; flow < app_.flows.size(); ++flow)
      errors_.attempt(app_.flows[flow].from.where, [&] { connect(flow); });
    errors_.throw_if_any();
    index_connections();
  }

private:
  TaskId find_task(const Name& name) {
    std::vector<std::string> known;
    for (const Task& task : app_.tasks) {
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
    if (task.leader.valid() && !app_.tasks[task.leader].with.empty()) {
      errors_.error(task.with.where, in_quotes(task.with.text) + " is itself placed with another task; name that one");
    }
    task.at_source = task.at.text == "source";
    if (!task.at.empty() && !task.at_source)
      errors_.attempt(task.at.where, [&] { task.sites = select_sites(platform_, task.at.text); });
    if (!task.on_every_node) return;
    task.spread = true;
    task.parts = 1;
    for (const Site& site : platform_.sites) {
      const auto runs = [&](DeviceId id) { return task.variants[0].demands[platform_.devices[id].type].runs; };
      const auto capable = [&](NodeId id) { return std::ranges::any_of(platform_.nodes[id].devices, runs); };
      task.parts = std::max(task.parts, static_cast<std::size_t>(std::ranges::count_if(site.nodes, capable)));
    }
  }

  void resolve_places() {
    app_.replica_sites.clear();
    for (const Name& place : app_.replica_places) {
      errors_.attempt(place.where, [&] { app_.replica_sites.push_back(select_sites(platform_, place.text)); });
    }
    InvocationPlan& plan = app_.invocations;
    using Origin = InvocationPlan::Origin;
    if (plan.from.empty() || plan.from.text == "source") return;
    plan.origin = plan.from.text == "group" ? Origin::group : plan.from.text == "site" ? Origin::site : Origin::listed;
    if (plan.origin == Origin::listed)
      errors_.attempt(plan.from.where, [&] { plan.origins = select_places(platform_, plan.from.text); });
  }

  /// Tasks in the order written, except that each comes after those that feed it.
  [[nodiscard]] std::vector<TaskId> flow_order() const {
    std::vector<std::size_t> unmet(app_.tasks.size());
    std::vector<std::vector<TaskId>> fed(app_.tasks.size());
    for (const auto& [from, to] : ends_) {
      if (!from.valid() || !to.valid()) continue;
      ++unmet[to];
      fed[from].push_back(to);
    }
    std::vector<TaskId> order;
    for (std::size_t task = 0; task < unmet.size(); ++task) {
      if (unmet[task] == 0 && !app_.tasks[task].spare) order.emplace_back(task);
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (const TaskId task : fed[order[next]]) {
        if (--unmet[task] == 0) order.push_back(task);
      }
    }
    for (std::size_t flow = ends_.size(); flow-- > 0;) {
      const auto [from, to] = ends_[flow];
      if (!from.valid() || !to.valid() || unmet[from] == 0 || fed[to].empty()) continue;
      throw InputError(app_.flows[flow].from.where,
                       fmt::format("the flows of {} form a cycle; task {} would wait for ever",
                                   in_quotes(app_.name.text), in_quotes(app_.flows[flow].to.text)));
    }
    for (std::size_t task = 0; task < unmet.size(); ++task) {
      if (app_.tasks[task].spare) order.emplace_back(task);
    }
    return order;
  }

  void add_instances() {
    for (std::size_t flow = 0; flow < ends_.size(); ++flow) {
      const auto is_spare = [&](TaskId task) { return task.valid() && app_.tasks[task].spare; };
      const auto [from, to] = ends_[flow];
      if (is_spare(from) || is_spare(to)) throw InputError(app_.flows[flow].from.where, "a spare cannot have flows");
      if (!from.valid() && !to.valid()) throw InputError(app_.flows[flow].from.where, "a flow needs a task at one end");
    }
    app_.instances.clear();
    app_.least_claim = {};
    first_instance_.resize(app_.tasks.size());
    for (const TaskId id : flow_order()) {
      const Task& task = app_.tasks[id];
      if ((app_.instances.size() + task.parts) * app_.replicas > limits::instances) {
        throw InputError(task.name.where,
                         fmt::format("the application has more than the limit of {} task replicas", limits::instances));
      }
      first_instance_[id] = app_.instances.size();
      for (std::uint32_t part = 0; part < task.parts; ++part) app_.instances.push_back({id, part, 0, 0, 0, {}, {}});
      add_least_claim(task);
    }
    if (app_.instances.empty()) throw InputError(app_.name.where, "the application has no task to run");
    for (std::size_t i = 0; i < app_.instances.size(); ++i) {
      Instance& instance = app_.instances[i];
      const TaskId leader = app_.tasks[instance.task].leader;
      if (!leader.valid() || app_.tasks[leader].parts == 0) continue;
      instance.leader = InstanceId(first_instance_[leader] + instance.part % app_.tasks[leader].parts);
      app_.instances[instance.leader].followers.emplace_back(i);
    }
  }

  void add_least_claim(const Task& task) {
    for (std::size_t d = 0; d < dimension_count; ++d) {
      double least = infinity;
      for (const Variant& variant : task.variants) {
        for (const Demand& demand : variant.demands)
          least = demand.runs ? std::min(least, static_cast<double>(demand.claim[d])) : least;
      }
      if (least != infinity) app_.least_claim[d] += least * static_cast<double>(task.parts * app_.replicas);
    }
  }

  void connect(std::size_t index) {
    Flow& flow = app_.flows[index];
    const auto [from, to] = ends_[index];
    const std::size_t senders = from.valid() ? app_.tasks[from].parts : 1;
    const std::size_t receivers = to.valid() ? app_.tasks[to].parts : 1;
    const char* usual = senders == receivers ? "one-to-one" : senders < receivers ? "scatter" : "gather";
    const TrafficPairs pairs = traffic_pairs(flow.pattern.empty() ? usual : flow.pattern, senders, receivers);
    flow.multicast = flow.pattern == "broadcast";
    flow.pieces = flow.multicast ? senders : pairs.size();
    if ((connections_.size() + pairs.size()) * app_.replicas > limits::connections) {
      throw ValueError(fmt::format("the application has more than the limit of {} connections", limits::connections));
    }
    const auto instance = [&](TaskId task, std::size_t part) {
      return task.valid() ? InstanceId(first_instance_[task] + part) : InstanceId();
    };
    for (const auto& [sender, receiver] : pairs)
      connections_.push_back({static_cast<std::uint32_t>(index), instance(from, sender), instance(to, receiver)});
    app_.reserves_bandwidth |= flow.bandwidth > 0;
  }

  void index_connections() {
    std::ranges::stable_sort(connections_, {}, [](const Connection& c) { return c.from.valid() ? c.from + 1 : 0; });
    app_.source_outputs = 0;
    for (std::uint32_t i = 0; i < connections_.size(); ++i) {
      const Connection& connection = connections_[i];
      if (connection.to.valid()) ++app_.instances[connection.to].inputs;
      if (!connection.from.valid()) {
        ++app_.source_outputs;
      } else if (Instance& sender = app_.instances[connection.from]; sender.outputs++ == 0) {
        sender.first_output = i;
      }
    }
    app_.connections = std::move(connections_);
    app_.unfed.clear();
    for (std::size_t i = 0; i < app_.instances.size(); ++i) {
      if (app_.instances[i].inputs == 0 && !app_.task_of(i).spare) app_.unfed.emplace_back(i);
    }
  }

  Application& app_;
  const Platform& platform_;
  Diagnostics errors_;
  std::vector<std::pair<TaskId, TaskId>> ends_;
  std::vector<std::size_t> first_instance_;
  std::vector<Connection> connections_;
};

}  // namespace

void Application::prepare(const Platform& platform) { Preparation(*this, platform).run(); }

}  // namespace kumosim
