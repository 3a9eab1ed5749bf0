#include "policy/planner.hpp"

#include <algorithm>
#include <utility>

namespace kumosim {
namespace {

/// Names the first task that a mapping has left without a device.
Obstacle lack_of_device(const Platform& platform, const Application& application, const Eligibility& eligible,
                        const Placement& placement, bool is_certain) {
  Obstacle obstacle{Obstacle::Kind::device_full, placement.site, {}, 0, {}, 0, is_certain};
  const std::size_t instances = application.graph.instances.size();
  for (std::uint32_t instance = 0; instance < eligible.size(); ++instance) {
    const Binding& binding = placement.replicas[instance / instances].bindings[instance % instances];
    if (binding.device.valid() || eligible[instance].devices.empty()) continue;
    obstacle.site = platform.devices[eligible[instance].devices[0]].site;
    obstacle.task = application.graph.instances[instance % instances].task;
    obstacle.variant = binding.variant;
    break;
  }
  return obstacle;
}

}  // namespace

Planner::Planner(const Platform& platform, const Workload& workload, const Health& health, Policies policies)
    : platform_(platform),
      workload_(workload),
      health_(health),
      policies_(std::move(policies)),
      router_(platform, health, policies_.reach),
      empty_(platform) {}

bool Planner::is_cut_off(PoolId pool) const {
  const auto is_down = [&](LinkId link) { return link.valid() && !health_.up(link); };
  return !health_.all_up() && std::ranges::any_of(platform_.devices_in(pool), [&](DeviceId device) {
    return health_.up(device) && std::ranges::any_of(platform_.links_to(device), is_down);
  });
}

bool Planner::is_poolable(const Request& request, PoolId pool) const {
  const Application& application = workload_.application_of(request);
  const TaskGraph& graph = application.graph;
  const bool has_many = application.instance_count() > 1;
  const auto minds_nodes = [&](const Task& task) {
    return (task.at_source && request.source.node.valid()) || (has_many && (task.spread || graph.shares_nodes(task)));
  };
  if (request.pin.node.valid() || std::ranges::any_of(graph.tasks, minds_nodes)) return false;
  if (has_many) {
    // It matters then which tasks are together.
    const DeviceId device = platform_.devices_in(pool)[0];
    const bool has_links =
        platform_.pools[pool].wired || platform_.sites[platform_.devices[device].site].fabrics.count > 0;
    if (platform_.type_of(device).sharing != Sharing::reserved || (has_links && !graph.flows.empty())) return false;
  }
  // Listed routes differ from node to node.
  if (platform_.listed_site.valid() && platform_.sites[platform_.listed_site].pools.contains(pool) &&
      !application.graph.flows.empty())
    return false;
  const bool holds_source = request.source.node.valid() && platform_.sites[request.source.site].pools.contains(pool);
  return !platform_.pools[pool].wired || (!application.graph.reserves_bandwidth && !holds_source && !is_cut_off(pool));
}

/// Adds the links to devices that are down and, after a full one, those of its kind that have no more room.
/// Returns whether that rules out a device of the placement.
bool Planner::avoid_links(const Obstacle& obstacle, const Ledger& ledger, const Eligibility& eligible,
                          const Placement& placement, std::set<LinkId>& avoided) const {
  const auto is_bad = [&](LinkId link) {
    if (!link.valid() || !obstacle.channel.valid()) return link.valid() && !health_.up(link);
    return platform_.links[link].role == platform_.links[Platform::link_of(obstacle.channel)].role &&
           ledger.free(platform_.resources.of(platform_.channel(link, obstacle.channel % 2 == 0))) <=
               ledger.free(platform_.resources.of(obstacle.channel));
  };
  const auto is_behind_bad = [&](const Binding& binding) {
    return binding.device.valid() && std::ranges::any_of(platform_.links_to(binding.device), is_bad);
  };
  const auto is_affected = [&](const Replica& replica) { return std::ranges::any_of(replica.bindings, is_behind_bad); };
  if (std::ranges::none_of(placement.replicas, is_affected)) return false;
  const std::size_t before = avoided.size();
  for (std::size_t i = 0; i < eligible.size(); ++i) {
    if (i > 0 && eligible[i].devices.data() == eligible[i - 1].devices.data()) continue;
    for (const DeviceId device : eligible[i].devices)
      std::ranges::copy_if(platform_.links_to(device), std::inserter(avoided, avoided.end()), is_bad);
  }
  return avoided.size() > before;
}

std::optional<Obstacle> Planner::map_and_connect(const Request& request, const Ledger& ledger,
                                                 const Eligibility& eligible, const Vacancy* vacancy, Avoided& avoided,
                                                 Placement& placement) const {
  const Application& application = workload_.application_of(request);
  const Mapping::Context context{platform_, health_,  ledger,  application, workload_.invocations_of(request),
                                 request,   scratch_, avoided, vacancy};
  Mapping::Packed packed = Mapping::Packed::all;
  const auto map = [&] {
    for (Replica& replica : placement.replicas) {
      for (Binding& binding : replica.bindings) {
        if (binding.device.valid() && avoided.contains(platform_, binding.device)) binding.device = {};
      }
    }
    Mapping mapping(context, placement, span_of(eligible));
    MappingPolicy& policy = *policies_.mapping[application.family];
    if (mapping.size() == 1) return policy.map(mapping);
    const std::vector<std::size_t> open = mapping.open_instances();
    if (policy.map(mapping)) return true;
    packed = mapping.pack(open);
    return packed == Mapping::Packed::all;
  };
  if (!map()) return lack_of_device(platform_, application, eligible, placement, packed != Mapping::Packed::unknown);
  const bool may_choose_again = eligible.size() > 1 || vacancy != nullptr;  // a lone new task is tried on each device
  std::optional<Obstacle> obstacle = connect(request, ledger, placement);
  while (obstacle && may_choose_again && avoid_links(*obstacle, ledger, eligible, placement, avoided.links) && map())
    obstacle = connect(request, ledger, placement);
  return obstacle;
}

/// The boards of a placement's sites that are not on the island of this rank in a fabric that failures have split.
/// Nothing if no fabric has so many.
std::optional<std::set<DeviceId>> Planner::off_island(const Placement& placement, std::size_t rank) const {
  std::set<SiteId> sites;
  for (const Replica& replica : placement.replicas) {
    for (const Binding& binding : replica.bindings) {
      if (binding.device.valid()) sites.insert(platform_.devices[binding.device].site);
    }
  }
  std::set<DeviceId> boards;
  bool has_rank = false;
  for (const SiteId site : sites) {
    for (const FabricId fabric : platform_.sites[site].fabrics) {
      const std::vector<std::vector<DeviceId>>& islands = router_.islands(fabric);
      if (islands.size() < 2) continue;
      has_rank |= rank < islands.size();
      const std::size_t kept = rank < islands.size() ? rank : 0;
      for (std::size_t other = 0; other < islands.size(); ++other) {
        if (other != kept) boards.insert(islands[other].begin(), islands[other].end());
      }
    }
  }
  return has_rank ? std::optional(std::move(boards)) : std::nullopt;
}

std::optional<Obstacle> Planner::complete(const Request& request, const Ledger& ledger, const Eligibility& eligible,
                                          const Vacancy* vacancy, Placement& placement) const {
  Avoided avoided;
  const std::optional<Obstacle> obstacle = map_and_connect(request, ledger, eligible, vacancy, avoided, placement);
  if (!obstacle || health_.all_up() || eligible.size() == 1) return obstacle;
  if (obstacle->kind != Obstacle::Kind::no_route && obstacle->kind != Obstacle::Kind::slots_full) return obstacle;
  for (std::size_t rank = 0; std::optional<std::set<DeviceId>> boards = off_island(placement, rank); ++rank) {
    avoided.devices = std::move(*boards);
    Placement on_island = placement;
    if (map_and_connect(request, ledger, eligible, vacancy, avoided, on_island)) continue;
    placement = std::move(on_island);
    return {};
  }
  return obstacle;
}

bool Planner::is_at_source(const Request& request, DeviceId device) const {
  const NodeId node = request.source.node;
  if (node.valid() && platform_.nodes[node].devices.count > 0) return platform_.devices[device].node == node;
  return platform_.devices[device].site == request.source.site;
}

bool Planner::is_at_source(const Request& request, const Replica& replica) const {
  const TaskGraph& graph = workload_.application_of(request).graph;
  for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
    const DeviceId device = replica.bindings[instance].device;
    const Task& task = graph.task_of(instance);
    if (task.at_source && !task.leader.valid() && device.valid() && !is_at_source(request, device)) return false;
  }
  return true;
}

/// Takes the devices that no longer serve from a replica, hands its spares to its tasks, and lists where the rest may
/// go. Returns false if a task would have to leave its site.
bool Planner::open_for_mending(const Request& request, const Ledger& ledger, bool with_spares, Replica& replica,
                               Eligibility& eligible) const {
  const TaskGraph& graph = workload_.application_of(request).graph;
  const SiteId first_site = platform_.devices[replica.bindings[0].device].site;
  for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
    Binding& binding = replica.bindings[instance];
    const Task& task = graph.task_of(instance);
    const SiteId site = binding.device.valid() ? platform_.devices[binding.device].site : first_site;
    const auto usable = [&](DeviceId device) {
      if (!device.valid() || !health_.up(device) || platform_.devices[device].site != site) return false;
      const Binding there{device, binding.variant};
      const Demand& demand = demand_of(platform_, task, there);
      return demand.runs && std::ranges::equal(demand.claim, ledger.free(device),
                                               [](Amount need, Amount free) { return need == 0 || need <= free; });
    };
    if (task.at_source && binding.device.valid() && !is_at_source(request, binding.device)) return false;
    if (task.at_source && request.source.node.valid() && !usable(binding.device)) return false;
    eligible.push_back({task.spare && !with_spares ? Mapping::Devices() : platform_.devices_in(site), {}, true, true});
    if (usable(binding.device)) continue;
    binding.device = {};
    for (std::size_t other = instance + 1; !task.spare && other < replica.bindings.size(); ++other) {
      if (!graph.task_of(other).spare || !usable(replica.bindings[other].device)) continue;
      std::swap(binding.device, replica.bindings[other].device);
      break;
    }
  }
  return true;
}

std::optional<Placement> Planner::mend(const Request& request, const Placement& broken, const Ledger& ledger,
                                       bool with_spares, const Vacancy* vacancy) const {
  Placement placement = broken;
  Eligibility eligible;
  for (Replica& replica : placement.replicas) {
    if (!open_for_mending(request, ledger, with_spares, replica, eligible)) return {};
  }
  if (complete(request, ledger, eligible, vacancy, placement)) return {};
  return placement;
}

}  // namespace kumosim
