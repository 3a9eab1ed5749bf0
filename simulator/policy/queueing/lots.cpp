#include "policy/queueing/lots.hpp"

#include <map>
#include <set>

namespace kumosim {
namespace {

/// What the workload does with one type of device.
struct Takers {
  std::optional<Resources> unit;
  std::vector<const Variant*> variants;
  bool are_alike = true;
  bool mind_nodes = false;
  bool spread = false;
  bool have_flows = false;
};

std::vector<Takers> takers_by_type(const Platform& platform, const Workload& workload) {
  std::set<ApplicationId> used;
  for (const auto& [id, count] : workload.stated_mix) used.insert({id, workload.applications[id].serving.fallback_id});
  used.erase(ApplicationId());
  std::vector<Takers> all(platform.device_types.size());
  for (const ApplicationId id : used) {
    const TaskGraph& graph = workload.applications[id].graph;
    for (const Task& task : graph.tasks) {
      for (const Variant& variant : task.variants) {
        for (std::size_t type = 0; type < all.size() && task.parts > 0; ++type) {
          if (!variant.demands[type].runs) continue;
          Takers& takers = all[type];
          const Resources& claim = variant.demands[type].claim;
          takers.are_alike &= takers.unit.value_or(claim) == claim;
          takers.mind_nodes |= graph.shares_nodes(task) || task.at_source;
          takers.unit = claim;
          takers.variants.push_back(&variant);
          takers.spread |= task.spread;
          takers.have_flows |= !graph.flows.empty();
        }
      }
    }
  }
  return all;
}

/// The dimension that limits how many such units a device holds.
std::size_t scarcest(const DeviceType& type, const Resources& unit) {
  const auto units_by = [&](std::size_t d) { return unit[d] > 0 ? type.capacity[d] / unit[d] : INT64_MAX; };
  std::size_t found = 0;
  for (std::size_t d = 1; d < dimension_count; ++d) found = units_by(d) < units_by(found) ? d : found;
  return found;
}

Amount units_on(const DeviceType& type, const Resources& unit) {
  const std::size_t dimension = scarcest(type, unit);
  return type.capacity[dimension] / unit[dimension];
}

bool is_countable(const Platform& platform, PoolId pool, const Takers& takers) {
  const DeviceId first = platform.devices_in(pool)[0];
  const DeviceType& type = platform.type_of(first);
  if (!takers.unit || !takers.are_alike || takers.mind_nodes || type.sharing != Sharing::reserved) return false;
  const SiteId site = platform.devices[first].site;
  const bool has_links =
      platform.pools[pool].wired || platform.sites[site].fabrics.count > 0 || platform.listed_site == site;
  if (takers.have_flows && has_links) return false;
  const auto is_of_kind = [&](DeviceId device) { return platform.type_of(device).kind == type.kind; };
  const bool is_whole_node =
      units_on(type, *takers.unit) == 1 &&
      std::ranges::count_if(platform.nodes[platform.devices[first].node].devices, is_of_kind) == 1;
  return !takers.spread || is_whole_node;
}

}  // namespace

Lots::Lots(const Platform& platform, const Workload& workload)
    : platform_(platform), lot_of_pool_(platform.pools.size(), SIZE_MAX) {
  const std::vector<Takers> all_takers = takers_by_type(platform, workload);
  for (std::size_t type = 0; type < all_takers.size(); ++type) {
    const Takers& takers = all_takers[type];
    const bool has_unit = takers.unit && takers.are_alike;
    only_dimension_.push_back(has_unit ? scarcest(*platform.device_types[type], *takers.unit) : dimension_count);
  }
  std::set<const NodeType*> pinned;
  for (const Request& request : workload.requests) {
    if (request.pin.node.valid()) pinned.insert(platform.nodes[request.pin.node].type);
  }
  for (const Site& site : platform.sites) {
    std::map<std::tuple<std::vector<const Variant*>, Resources, Resources, double, double, double>, std::size_t> likes;
    for (const PoolId pool : site.pools) {
      const DeviceId first = platform.devices_in(pool)[0];
      const Takers& takers = all_takers[platform.devices[first].type];
      if (!is_countable(platform, pool, takers) || pinned.contains(platform.group_of(pool))) continue;
      const DeviceType& type = platform.type_of(first);
      const Resources& unit = takers.unit.value();
      const auto [entry, is_new] = likes.try_emplace(
          {takers.variants, unit, type.capacity, type.speed, type.price, type.clear_time + type.load_time},
          lots_.size());
      const std::size_t dimension = scarcest(type, unit);
      if (is_new) lots_.push_back({{}, unit, dimension, units_on(type, unit), ResourceIds::of(first, dimension)});
      lots_[entry->second].pools.push_back(pool);
      lot_of_pool_[pool] = entry->second;
    }
  }
}

Claims Lots::amounts_of(const Claims& claims) const {
  Claims amounts;
  for (Claim claim : claims) {
    const DeviceId device = platform_.resources.device(claim.resource);
    if (device.valid() && !is_booked(device, ResourceIds::dimension(claim.resource))) continue;
    if (const Lot* lot = lot_of(claim.resource)) claim = {lot->account, claim.amount / lot->unit[lot->dimension]};
    const auto place = std::ranges::lower_bound(amounts, claim.resource, {}, &Claim::resource);
    if (place != amounts.end() && place->resource == claim.resource) {
      place->amount += claim.amount;
    } else {
      amounts.insert(place, claim);
    }
  }
  return amounts;
}

/// A device of the one lot, or the one reserved device, on which a task can run.
std::optional<Binding> Lots::only_home_of(const Task& task) const {
  std::optional<Binding> home;
  const Lot* home_lot = nullptr;
  for (std::uint32_t variant = 0; variant < task.variants.size(); ++variant) {
    for (std::size_t number = 0; number < platform_.pools.size(); ++number) {
      const PoolId pool(number);
      const Binding binding{platform_.devices_in(pool)[0], variant};
      if (!demand_of(platform_, task, binding).runs) continue;
      if (home && home->variant == variant && home_lot != nullptr && home_lot == lot_of(pool)) continue;
      const bool is_one_device =
          platform_.pools[pool].count == 1 && platform_.type_of(binding.device).sharing == Sharing::reserved;
      if (home || (lot_of(pool) == nullptr && !is_one_device)) return {};
      home = binding;
      home_lot = lot_of(pool);
    }
  }
  return home;
}

std::optional<Lots::Fixed> Lots::fixed_amounts(const Application& application) const {
  const TaskGraph& graph = application.graph;
  const bool may_need_circuits = !graph.flows.empty() && !platform_.fabrics.empty();
  if (graph.reserves_bandwidth || may_need_circuits || application.serving.fallback_id.valid()) return {};
  Claims claims;
  Replica sample;
  sample.bindings.resize(graph.instances.size());
  for (const Task& task : graph.tasks) {
    if (task.parts == 0) continue;
    const std::optional<Binding> home = only_home_of(task);
    if (!home) return {};
    std::fill_n(sample.bindings.begin() + task.first_instance, task.parts, *home);
    const auto copies = static_cast<Amount>(task.parts * application.serving.replicas);
    const Resources& claim = demand_of(platform_, task, *home).claim;
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (claim[d] > INT64_MAX / 16 / copies) return {};
      if (claim[d] > 0) claims.push_back({ResourceIds::of(home->device, d), copies * claim[d]});
    }
  }
  Placement anywhere;
  anywhere.replicas.push_back(std::move(sample));
  if (!graph.is_gang) return Fixed{amounts_of(claims)};
  return Fixed{amounts_of(claims), loading_of(platform_, graph, anywhere), pace_of(platform_, anywhere)};
}

}  // namespace kumosim
