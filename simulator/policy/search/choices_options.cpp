// What each task would give on each class of devices, and whether they have room for it.
#include <algorithm>

#include "model/step_times.hpp"
#include "policy/search/choices.hpp"

namespace kumosim {

TaskOption Choices::option_on(const Task& task, const Router::Reachable& site, std::uint32_t variant,
                              PoolId pool) const {
  const Binding binding{platform_.devices_in(pool)[0], variant};
  const InvocationPlan& plan = planner_.workload().invocations_of(request_);
  const auto parts = static_cast<double>(task.parts);
  const auto replicas = static_cast<double>(application_.serving.replicas);
  TaskOption option;
  option.site = site;
  option.variant = variant;
  option.pools = {pool};
  option.least.price = parts * platform_.type_of(binding.device).price * demand_of(platform_, task, binding).fraction;
  if (task.spare) return option;
  option.least.energy = parts * energy_of(platform_, task, binding, input_) * application_.share_of_a_replica();
  const Batched batch = batched(task.batch, plan, application_.serving);
  option.least.response_time =
      static_cast<double>(task.rounds) * (batch.wait + batch_time(platform_, task, binding, input_, batch));
  if (platform_.type_of(binding.device).sharing != Sharing::reserved && !request_.is_done)
    option.load = plan.rate() / replicas * device_seconds(platform_, application_, plan, task, binding, input_);
  return option;
}

bool Choices::are_alike(const Task& task, const TaskOption& one, const TaskOption& other) const {
  const auto traits = [&](const TaskOption& option) {
    const DeviceId device = platform_.devices_in(option.pools[0])[0];
    const DeviceType& type = platform_.type_of(device);
    const double load =
        type.sharing == Sharing::reserved ? 0 : demand_of(platform_, task, {device, option.variant}).load;
    const double energy = objective_.weights.energy > 0 ? option.least.energy : 0;
    return std::tuple(option.least.response_time, option.least.price, energy, type.sharing, type.slowdown, load);
  };
  if (grain_ == Grain::pools || traits(one) != traits(other)) return false;
  if (application_.graph.flows.empty()) return true;
  const DeviceId first = platform_.devices_in(one.pools[0])[0];
  const DeviceId second = platform_.devices_in(other.pools[0])[0];
  const auto are_like_links = [&](LinkId a, LinkId b) {
    if (!a.valid() || !b.valid()) return a == b;
    const auto figures = [](const LinkType& link) { return std::tuple(link.rate(), link.latency, link.price); };
    return figures(*platform_.links[a].type) == figures(*platform_.links[b].type);
  };
  return platform_.devices[first].fabric == platform_.devices[second].fabric &&
         std::ranges::equal(platform_.links_to(first), platform_.links_to(second), are_like_links);
}

/// It stops counting at the task's parts.
std::size_t Choices::count_room(const Task& task, const TaskOption& option) const {
  std::size_t room = 0;
  for (const PoolId pool : option.pools) {
    const Resources& claim = demand_of(platform_, task, {platform_.devices_in(pool)[0], option.variant}).claim;
    NodeId last;
    for (const DeviceId device : devices_for(task, pool)) {
      const std::size_t copies = ledger_.copies_that_fit(device, claim, task.spread ? 1 : task.parts);
      if (copies == 0 || !planner_.health().up(device) || (task.spread && last == platform_.devices[device].node))
        continue;
      last = platform_.devices[device].node;
      room += copies;
      if (room >= task.parts) return task.parts;
    }
  }
  return room;
}

/// As on the least loaded of its devices, with no other task of the request there.
void Choices::add_queueing(const Task& task, TaskOption& option) const {
  const Binding binding{platform_.devices_in(option.pools[0])[0], option.variant};
  if (task.spare || platform_.type_of(binding.device).sharing == Sharing::reserved) return;
  const InvocationPlan& plan = planner_.workload().invocations_of(request_);
  OfferedLoad least{infinity, infinity, option.load, plan.is_steady()};
  for (const PoolId pool : option.pools) {
    for (const DeviceId device : devices_for(task, pool)) {
      const Gauges gauges = ResourceIds::gauges_of(device);
      least.of_others = std::min(least.of_others, gauge_share(ledger_.reading(gauges.load)));
      least.presence = std::min(least.presence, gauge_share(ledger_.reading(gauges.presence)));
      if (least.of_others + least.presence == 0) break;
    }
  }
  const Queueing queueing = least.queueing(demand_of(platform_, task, binding).load);
  const double busy = batch_time(platform_, task, binding, input_, batched(task.batch, plan, application_.serving));
  option.least.response_time += static_cast<double>(task.rounds) * busy * (queueing.stretch - 1);
  option.least.overload = static_cast<float>(queueing.overload);
}

/// For each speed, the classes that are at least so fast, filled from the cheapest.
std::vector<TaskOption> Choices::mixes_of(TaskId id, std::vector<TaskOption> classes) const {
  const Task& task = application_.graph.tasks[id];
  std::ranges::stable_sort(classes, {}, [&](const TaskOption& option) {
    return objective_.rank({0, option.least.price, option.least.energy});
  });
  // Room alone does not tell where its parts go if they follow others, or seek the least load.
  const auto is_shared = [&](const TaskOption& option) {
    return platform_.type_of(platform_.devices_in(option.pools[0])[0]).sharing != Sharing::reserved;
  };
  const bool is_loose = application_.graph.shares_nodes(task) || std::ranges::any_of(classes, is_shared);
  std::set<double> times;
  for (const TaskOption& option : classes) times.insert(option.least.response_time);
  std::vector<TaskOption> mixes;
  for (const double slowest : times) {
    TaskOption mix{classes[0].site, classes[0].variant, {}, true, false, false, {}};
    Metrics least{infinity, infinity, infinity};
    std::size_t left = task.parts;
    std::size_t used = 0;
    for (const TaskOption& option : classes) {
      if (option.least.response_time > slowest) continue;
      mix.pools.insert(mix.pools.end(), option.pools.begin(), option.pools.end());
      const std::size_t taken = std::min(left, count_room(task, option));
      const double part = static_cast<double>(taken) / static_cast<double>(task.parts);
      left -= taken;
      used += taken > 0 || is_loose ? 1 : 0;
      mix.least.price += part * option.least.price;
      mix.least.energy += part * option.least.energy;
      for (const auto metric : {&Metrics::response_time, &Metrics::price, &Metrics::energy})
        least.*metric = std::min(least.*metric, option.least.*metric);
    }
    mix.has_room = left == 0;
    mix.least.response_time = least.response_time;
    if (is_loose) mix.least = least;
    if (used > 1) mixes.push_back(std::move(mix));
  }
  return mixes;
}

void Choices::add_options(TaskId id, const Router::Reachable& site, std::uint32_t variant) {
  const Task& task = application_.graph.tasks[id];
  std::vector<TaskOption> classes;
  for (const PoolId pool : platform_.sites[site.site].pools) {
    const Mapping::Devices devices = devices_for(task, pool);
    if (devices.empty() || !demand_of(platform_, task, {devices[0], variant}).runs) continue;
    TaskOption option = option_on(task, site, variant, pool);
    const auto like =
        std::ranges::find_if(classes, [&](const TaskOption& other) { return are_alike(task, option, other); });
    if (like == classes.end()) {
      classes.push_back(std::move(option));
    } else {
      like->pools.push_back(pool);
    }
  }
  std::vector<TaskOption> mixes;
  const bool may_mix = task.parts > 1 && classes.size() > 1;
  if (may_mix && grain_ == Grain::classes) mixes = mixes_of(id, classes);
  omits_mixes_ |= may_mix && grain_ == Grain::pools;
  for (TaskOption& option : classes) {
    option.has_all_pools = classes.size() == 1;
    option.has_room = count_room(task, option) == task.parts;
    add_queueing(task, option);
  }
  std::ranges::move(mixes, std::back_inserter(classes));
  for (TaskOption& option : classes) {
    of_task_[id].push_back(&options_.emplace_back(std::move(option)));
    at_site_[{id, site.site}].push_back(&options_.back());
  }
}

}  // namespace kumosim
