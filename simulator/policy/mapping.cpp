#include "policy/mapping.hpp"

#include <algorithm>
#include <utility>

#include "model/offered_load.hpp"
#include "model/step_times.hpp"

namespace kumosim {

bool Avoided::contains(const Platform& platform, DeviceId device) const {
  if (devices.contains(device)) return true;
  const auto is_listed = [&](LinkId link) { return links.contains(link); };
  return !links.empty() && std::ranges::any_of(platform.links_to(device), is_listed);
}

Mapping::Mapping(const Context& context, Placement& placement, std::span<const Eligible> eligible)
    : context_(context), eligible_(eligible) {
  for (Replica& replica : placement.replicas) {
    for (Binding& binding : replica.bindings) {
      variants_.push_back(&application().task_of(size()).variants[binding.variant]);
      bindings_.push_back(&binding);
    }
  }
  if (size() > 1) {
    context.scratch.taken.resize(platform().devices.size());
    context.scratch.offered.resize(platform().devices.size());
  }
  for (std::size_t instance = 0; instance < size(); ++instance) {
    if (device(instance).valid()) assign(instance, device(instance));
  }
  if (context.vacancy == nullptr) return;
  for (const Replica* sibling : context.vacancy->siblings) {
    for (std::size_t instance = 0; instance < sibling->bindings.size(); ++instance) {
      const DeviceId taken = sibling->bindings[instance].device;
      if (!taken.valid() || !application().task_of(instance).spread) continue;
      spread_.emplace(platform().devices[taken].node, size() + instance);
    }
  }
}

Mapping::~Mapping() {
  for (const Binding* binding : bindings_) {
    if (size() == 1 || !binding->device.valid()) continue;
    context_.scratch.taken[binding->device] = {};
    context_.scratch.offered[binding->device] = 0;
  }
}

bool Mapping::crowds_a_sibling(std::size_t instance, NodeId node) const {
  const auto [first, last] = spread_.equal_range(node);
  return std::any_of(first, last, [&](const auto& other) {
    return &application().task_of(other.second) == &application().task_of(instance);
  });
}

bool Mapping::is_eligible(std::size_t instance, DeviceId device) const {
  const std::span<const PoolId> pools = eligible_[instance].pools;
  return demand(instance, device).runs &&
         (pools.empty() || std::ranges::count(pools, platform().devices[device].pool) > 0);
}

bool Mapping::fits(std::size_t instance, DeviceId device) const {
  const Demand& wanted = demand(instance, device);
  if (!wanted.runs) return false;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (wanted.claim[d] > 0 && wanted.claim[d] > free(device, d)) return false;
  }
  if (!is_eligible(instance, device) || context_.avoided.contains(platform(), device)) return false;
  const NodeId node = platform().devices[device].node;
  return health().up(device) && (!request().pin.node.valid() || request().pin.node == node) &&
         (spread_.empty() || !crowds_a_sibling(instance, node));
}

/// Without a rate, it is taken to run all the time.
double Mapping::load_of(std::size_t instance, DeviceId device) const {
  const InvocationPlan& plan = context_.plan;
  const bool has_work = request().is_job || plan.kind != InvocationPlan::Kind::none;
  if (platform().type_of(device).sharing == Sharing::reserved || !has_work) return 0;
  if (plan.rate() == 0) return demand(instance, device).load;
  return pace_of(plan, application().serving, 0) *
         device_seconds(platform(), application(), plan, application().task_of(instance),
                        {device, bindings_[instance]->variant}, request().mean_input(application()));
}

void Mapping::assign(std::size_t instance, DeviceId device) {
  bindings_[instance]->device = device;
  if (bindings_.size() == 1) return;
  for (std::size_t d = 0; d < dimension_count; ++d)
    context_.scratch.taken[device][d] += demand(instance, device).claim[d];
  context_.scratch.offered[device] += load_of(instance, device);
  if (application().task_of(instance).spread) spread_.emplace(platform().devices[device].node, instance);
}

void Mapping::unassign(std::size_t instance) {
  const DeviceId old = std::exchange(bindings_[instance]->device, {});
  if (bindings_.size() == 1 || !old.valid()) return;
  for (std::size_t d = 0; d < dimension_count; ++d) context_.scratch.taken[old][d] -= demand(instance, old).claim[d];
  double& offered = context_.scratch.offered[old];
  offered = context_.scratch.taken[old][share] == 0 ? 0 : offered - load_of(instance, old);
  const auto [first, last] = spread_.equal_range(platform().devices[old].node);
  if (const auto own = std::find_if(first, last, [&](const auto& entry) { return entry.second == instance; });
      own != last)
    spread_.erase(own);
}

double Mapping::first_free_score(DeviceId device) const {
  const DeviceType& type = platform().type_of(device);
  if (type.sharing == Sharing::reserved) return 0;
  const auto tenants = static_cast<double>(type.capacity[share] - free(device, share));
  const double own_load = size() > 1 ? context_.scratch.offered[device] : 0;
  return tenants + gauge_scale * (context_.ledger.busy_share(ResourceIds::gauges_of(device)) + own_load);
}

double Mapping::tightest_score(std::size_t instance, DeviceId device) const {
  const DeviceType& type = platform().type_of(device);
  if (type.sharing != Sharing::reserved) return first_free_score(device);
  const Resources& claim = demand(instance, device).claim;
  double left = 0;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (claim[d] > 0) left += static_cast<double>(free(device, d) - claim[d]) / static_cast<double>(type.capacity[d]);
  }
  return left;
}

double Mapping::load_met(std::span<const std::size_t> instances) const {
  double load = 0;
  for (const std::size_t instance : instances) load += first_free_score(device(instance));
  return load;
}

template <class Range>
double Mapping::take_best(std::size_t instance, const Range& devices, const Score& score) {
  DeviceId best;
  double least = infinity;
  for (const DeviceId device : devices) {
    if (!fits(instance, device)) continue;
    const double value = score(instance, device);
    if (value < least) best = device;
    least = std::min(least, value);
    if (least == 0) break;
  }
  if (best.valid()) assign(instance, best);
  return least;
}

double Mapping::fill_node(std::span<const std::size_t> instances, NodeId node, const Score& score) {
  double total = 0;
  for (std::size_t i = 0; i < instances.size() && total != infinity; ++i) {
    const Devices only = eligible(instances[i]);
    const bool has_no_choice = only.size() == 1 && platform().devices[only[0]].node == node;
    total += has_no_choice ? take_best(instances[i], only, score)
                           : take_best(instances[i], platform().nodes[node].devices, score);
  }
  return total;
}

Mapping::Group Mapping::group_of(std::size_t instance) const {
  const std::size_t first = first_of_replica(instance);
  const std::vector<Instance>& instances = application().graph.instances;
  const InstanceId leader = instances[instance - first].leader;
  Group group{leader.valid() ? first + leader : instance, {}, {}};
  const auto add = [&](std::size_t member) {
    if (device(member).valid()) group.node = platform().devices[device(member)].node;
    if (!device(member).valid()) group.open.push_back(member);
  };
  add(group.leader);
  for (const InstanceId follower : instances[group.leader - first].followers) add(first + follower);
  return group;
}

bool Mapping::fill_together(const Group& group, const Score& score) {
  NodeId best = group.node;
  double least = best.valid() ? 0 : infinity;
  NodeId tried;
  for (const DeviceId candidate : eligible(group.leader)) {
    if (least == 0) break;
    const NodeId node = platform().devices[candidate].node;
    if (node == tried || !fits(group.leader, candidate)) continue;
    tried = node;
    const double total = fill_node(span_of(group.open), node, score);
    for (const std::size_t instance : group.open) unassign(instance);
    if (total < least) best = node;
    least = std::min(least, total);
  }
  return best.valid() && fill_node(span_of(group.open), best, score) != infinity;
}

bool Mapping::fill(const Score& score) {
  for (std::size_t instance = 0; instance < size(); ++instance) {
    if (device(instance).valid()) continue;
    const Instance& own = application().graph.instances[instance - first_of_replica(instance)];
    const bool is_alone = !own.leader.valid() && own.followers.empty();
    const bool found = is_alone ? take_best(instance, eligible(instance), score) != infinity
                                : fill_together(group_of(instance), score);
    if (!found && !may_stay_open(instance)) return false;
  }
  return true;
}

std::vector<std::size_t> Mapping::open_instances() const {
  std::vector<std::size_t> open;
  for (std::size_t instance = 0; instance < size(); ++instance) {
    if (!device(instance).valid()) open.push_back(instance);
  }
  return open;
}

std::vector<std::pair<std::size_t, std::size_t>> Mapping::joined_instances() const {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t first = 0; first < size(); first += application().graph.instances.size()) {
    for (const Connection& connection : application().graph.connections) {
      if (connection.from.valid() && connection.to.valid())
        pairs.emplace_back(first + connection.from, first + connection.to);
    }
  }
  return pairs;
}

IdRange<FabricId> Mapping::fabrics() const {
  for (std::size_t instance = 0; instance < size(); ++instance) {
    if (device(instance).valid() || eligible(instance).empty()) continue;
    const IdRange<FabricId> found = platform().sites[platform().devices[eligible(instance)[0]].site].fabrics;
    if (found.count > 0) return found;
  }
  return {};
}

std::vector<std::size_t> Mapping::instances_for(const Fabric& fabric) const {
  std::vector<std::size_t> result;
  for (std::size_t instance = 0; instance < size(); ++instance) {
    const Instance& own = application().graph.instances[instance - first_of_replica(instance)];
    const bool whole_site = eligible_[instance].is_on_any_node && !eligible(instance).empty() &&
                            platform().devices[eligible(instance)[0]].site == fabric.site;
    if (device(instance).valid() || !whole_site || own.leader.valid() || !own.followers.empty()) continue;
    if (std::ranges::any_of(fabric.boards, [&](DeviceId board) { return is_eligible(instance, board); }))
      result.push_back(instance);
  }
  return result;
}

}  // namespace kumosim
