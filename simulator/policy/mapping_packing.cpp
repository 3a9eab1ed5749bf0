// What is done when a mapping policy, which takes tasks one by one, leaves some without a device.
#include <algorithm>

#include "policy/mapping.hpp"

namespace kumosim {

/// Whether the order of these instances can decide if all fit: two unlike ones want reserved devices of one kind.
bool Mapping::compete(const std::vector<std::size_t>& instances) const {
  std::map<std::string_view, std::pair<const Variant*, const DeviceId*>> first_of_kind;
  for (const std::size_t instance : instances) {
    const auto is_reserved = [&](DeviceId device) {
      return is_eligible(instance, device) && platform().type_of(device).sharing == Sharing::reserved;
    };
    const Variant* variant = variants_[instance];
    const std::pair own(variant, eligible(instance).data());
    const auto first = first_of_kind.try_emplace(variant->device.text, own).first;
    if (first->second != own && std::ranges::any_of(eligible(instance), is_reserved)) return true;
  }
  return false;
}

/// Those of its devices that fit, from `first` on if that is valid, but for any that is just like an earlier one.
std::vector<DeviceId> Mapping::unlike_devices(std::size_t instance, bool nodes_matter, DeviceId first) const {
  const Instance& own = application().graph.instances[instance - first_of_replica(instance)];
  const std::size_t leader =
      first_of_replica(instance) + (own.leader.valid() ? own.leader : instance - first_of_replica(instance));
  NodeId node;
  const auto follow = [&](std::size_t member) {
    if (device(member).valid()) node = platform().devices[device(member)].node;
  };
  follow(leader);
  for (const InstanceId follower : application().graph.instances[leader - first_of_replica(leader)].followers)
    follow(first_of_replica(leader) + follower);
  std::vector<DeviceId> found;
  std::set<std::tuple<std::size_t, std::size_t, Resources>> seen;
  const Devices devices = eligible(instance);
  for (const DeviceId candidate :
       Devices(first.valid() ? std::ranges::find(devices, first) : devices.begin(), devices.end())) {
    const Device& there = platform().devices[candidate];
    if ((node.valid() && there.node != node) || !fits(instance, candidate)) continue;
    Resources left{};
    for (std::size_t d = 0; d < dimension_count; ++d) left[d] = free(candidate, d);
    if (seen.emplace(there.pool, nodes_matter ? there.node : NodeId(), left).second) found.push_back(candidate);
  }
  return found;
}

Mapping::Packed Mapping::pack(std::vector<std::size_t> instances) {
  std::erase_if(instances, [&](std::size_t instance) { return eligible(instance).empty(); });
  if (!compete(instances)) return Packed::impossible;
  const auto size_of = [&](std::size_t instance) {
    const auto found = std::ranges::find_if(eligible(instance), [&](DeviceId id) { return is_eligible(instance, id); });
    return found == eligible(instance).end() ? 0 : demand(instance, *found).fraction;
  };
  std::vector<double> sizes(size());
  std::vector<DeviceId> before(size());
  for (const std::size_t instance : instances) {
    sizes[instance] = size_of(instance);
    before[instance] = device(instance);
    unassign(instance);
  }
  std::ranges::stable_sort(instances, {}, [&](std::size_t instance) {
    return std::tuple(std::string_view(variants_[instance]->device.text), -sizes[instance],
                      application().task_of(instance).first_instance);
  });
  const TaskGraph& graph = application().graph;
  const bool nodes_matter =
      std::ranges::any_of(graph.tasks, [&](const Task& task) { return task.spread || graph.shares_nodes(task); });
  std::size_t steps = 0;
  std::size_t most_steps = 100'000;
  for (const std::size_t instance : instances) most_steps += eligible(instance).size();
  std::vector<std::vector<DeviceId>> untried;
  const auto open_next = [&] {
    const std::size_t next = instances[untried.size()];
    const std::size_t last = untried.empty() ? next : instances[untried.size() - 1];
    // Like instances need only be tried in one order.
    const bool is_like_last = !nodes_matter && variants_[next] == variants_[last] &&
                              eligible(next).data() == eligible(last).data() &&
                              eligible_[next].pools.data() == eligible_[last].pools.data();
    steps += eligible(next).size();
    untried.push_back(unlike_devices(next, nodes_matter, is_like_last ? device(last) : DeviceId()));
    std::ranges::reverse(untried.back());
  };
  for (open_next(); !untried.empty() && steps < most_steps;) {
    const std::size_t instance = instances[untried.size() - 1];
    unassign(instance);
    if (untried.back().empty()) {
      untried.pop_back();
      continue;
    }
    assign(instance, untried.back().back());
    untried.back().pop_back();
    if (untried.size() == instances.size()) return Packed::all;
    open_next();
  }
  // What the policy left tells which task found no room.
  for (const std::size_t instance : instances) unassign(instance);
  for (const std::size_t instance : instances) {
    if (before[instance].valid()) assign(instance, before[instance]);
  }
  return untried.empty() ? Packed::impossible : Packed::unknown;
}

}  // namespace kumosim
