#include "policy/search/choices.hpp"

#include <algorithm>

namespace kumosim {

void drop_options_without_room(Menu& menu) {
  for (auto& options : menu) std::erase_if(options, [](const TaskOption* option) { return !option->has_room; });
}

double count_picks(const Menu& menu) {
  double count = 1;
  for (const auto& options : menu) count = std::min(1e100, count * static_cast<double>(options.size()));
  return count;
}

Pick first_pick(const Menu& menu) {
  Pick pick;
  for (const auto& options : menu) pick.push_back(options.front());
  return pick;
}

std::vector<Pick> all_picks(const Menu& menu) {
  std::vector<Pick> picks(static_cast<std::size_t>(count_picks(menu)));
  for (std::size_t number = 0; number < picks.size(); ++number) {
    std::size_t rest = number;
    for (const auto& options : menu) {
      picks[number].push_back(options[rest % options.size()]);
      rest /= options.size();
    }
  }
  return picks;
}

Choices::Choices(const Planner& planner, const Request& request, const Ledger& ledger, const Vacancy* vacancy,
                 const Objective& objective, Grain grain)
    : planner_(planner),
      platform_(planner.platform()),
      request_(request),
      application_(planner.workload().application_of(request)),
      ledger_(ledger),
      vacancy_(vacancy),
      objective_(objective),
      grain_(grain),
      input_(request.mean_input(application_)),
      sites_(planner.sites_for(request)),
      of_task_(application_.graph.tasks.size()) {
  const TaskGraph& graph = application_.graph;
  for (std::size_t replica = 0; replica < application_.serving.replicas; ++replica) {
    if (vacancy != nullptr && replica != vacancy->replica) continue;
    for (std::size_t first = 0; first < graph.instances.size(); first += graph.task_of(first).parts)
      units_.push_back({replica, graph.instances[first].task});
  }
  const Router::Sites at_source{{request.source.site, 0}};
  for (std::size_t id = 0; id < graph.tasks.size(); ++id) {
    const Task& task = graph.tasks[id];
    const Task& leader = leader_of(task);
    for (const Router::Reachable& site : leader.at_source ? at_source : sites_) {
      if (task.parts == 0 || (leader.sites && !leader.sites->contains(site.site))) continue;
      for (std::uint32_t variant = 0; variant < task.variants.size(); ++variant) add_options(TaskId(id), site, variant);
    }
  }
}

const Task& Choices::leader_of(const Task& task) const {
  const bool follows = task.leader.valid() && application_.graph.tasks[task.leader].parts > 0;
  return follows ? application_.graph.tasks[task.leader] : task;
}

bool Choices::allows(const Unit& unit, SiteId site) const {
  return application_.allows(leader_of(application_.graph.tasks[unit.task]), unit.replica, request_.source.site, site);
}

NodeId Choices::node_for(const Task& task) const {
  const NodeId source = request_.source.node;
  const bool is_at_source = leader_of(task).at_source && source.valid() && platform_.nodes[source].devices.count > 0;
  return is_at_source ? source : request_.pin.node;
}

Mapping::Devices Choices::devices_for(const Task& task, PoolId pool) const {
  const Mapping::Devices devices = platform_.devices_in(pool);
  const NodeId node = node_for(task);
  if (!node.valid()) return devices;
  const IdRange<DeviceId> own = platform_.nodes[node].devices;
  return {std::lower_bound(devices.begin(), devices.end(), own.at(0)),
          std::lower_bound(devices.begin(), devices.end(), own.at(own.count))};
}

Menu Choices::anywhere() const {
  Menu menu;
  for (const Unit& unit : units_) {
    std::ranges::copy_if(of_task_[unit.task], std::back_inserter(menu.emplace_back()),
                         [&](const TaskOption* option) { return allows(unit, option->site.site); });
  }
  return menu;
}

/// The site nearest to `main` at which a task and those placed with it have the hardware that they need.
SiteId Choices::site_near(const Unit& unit, SiteId main) const {
  const TaskGraph& graph = application_.graph;
  const Task& leader = leader_of(graph.tasks[unit.task]);
  const auto suits = [&](SiteId site) {
    for (std::size_t id = 0; id < graph.tasks.size(); ++id) {
      const bool is_with_it = graph.tasks[id].parts > 0 && &leader_of(graph.tasks[id]) == &leader;
      if (is_with_it && !at_site_.contains({id, site})) return false;
    }
    return true;
  };
  if (allows(unit, main) && suits(main)) return main;
  SiteId nearest;
  std::uint32_t least = UINT32_MAX;
  for (const TaskOption* option : of_task_[unit.task]) {
    const SiteId site = option->site.site;
    if (!allows(unit, site)) continue;
    const std::optional<Router::Reachable> way = planner_.router().reach(main, site);
    const std::uint32_t hops = way ? way->hops : UINT32_MAX - 1;
    if (hops >= least || !suits(site)) continue;
    nearest = site;
    least = hops;
  }
  return nearest;
}

std::vector<Menu> Choices::site_by_site() const {
  std::vector<Menu> menus;
  std::set<std::vector<SiteId>> listed;
  for (const Router::Reachable& main : sites_) {
    std::vector<SiteId> sites;
    for (const Unit& unit : units_) sites.push_back(site_near(unit, main.site));
    const bool has_all = std::ranges::all_of(sites, &SiteId::valid);
    if (!has_all || std::ranges::count(sites, main.site) == 0 || !listed.insert(sites).second) continue;
    Menu& menu = menus.emplace_back();
    for (std::size_t unit = 0; unit < units_.size(); ++unit)
      menu.push_back(at_site_.at({units_[unit].task, sites[unit]}));
  }
  return menus;
}

std::vector<Menu> Choices::menus() const {
  if (application_.serving.one_site) return site_by_site();
  Menu menu = anywhere();
  if (count_picks(menu) == 0) return {};
  return {std::move(menu)};
}

std::size_t Choices::leader_of(std::size_t unit) const {
  const Task& leader = leader_of(task_of(unit));
  if (&leader == &task_of(unit)) return unit;
  while (task_of(unit).first_instance != 0) --unit;
  while (&task_of(unit) != &leader) ++unit;
  return unit;
}

bool Choices::share_a_group(const TaskOption& one, const TaskOption& other) const {
  const auto are_in_one_group = [&](PoolId a, PoolId b) { return platform_.group_of(a) == platform_.group_of(b); };
  return one.site.site == other.site.site &&
         std::ranges::find_first_of(one.pools, other.pools, are_in_one_group) != one.pools.end();
}

bool Choices::keeps_together(const Pick& pick) const {
  for (std::size_t unit = 0; unit < pick.size(); ++unit) {
    if (!share_a_group(*pick[unit], *pick[leader_of(unit)])) return false;
  }
  return true;
}

Pick Choices::plain_pick(const Menu& menu) const {
  Pick pick = first_pick(menu);
  for (const bool is_for_leaders : {true, false}) {
    for (std::size_t unit = 0; unit < menu.size(); ++unit) {
      if ((leader_of(unit) == unit) != is_for_leaders) continue;
      pick[unit] = *std::ranges::max_element(menu[unit], {}, [&](const TaskOption* option) {
        const bool is_with_leader = is_for_leaders || share_a_group(*option, *pick[leader_of(unit)]);
        return std::tuple(is_with_leader, option->has_room, option->has_room ? 0 : option->pools.size());
      });
    }
  }
  return pick;
}

std::optional<Obstacle> Choices::complete(const Pick& pick, const Ledger& ledger, Placement& placement,
                                          const Placement* kept) const {
  Eligibility eligible;
  std::map<const TaskOption*, std::vector<DeviceId>> gathered;
  const auto devices_of = [&](const Task& task, const TaskOption& option) -> Mapping::Devices {
    if (option.pools.size() == 1) return devices_for(task, option.pools[0]);
    if (!option.is_mix && !node_for(task).valid()) return platform_.devices_in(option.site.site);
    const auto [entry, is_new] = gathered.try_emplace(&option);
    for (std::size_t i = 0; is_new && i < option.pools.size(); ++i)
      std::ranges::copy(devices_for(task, option.pools[i]), std::back_inserter(entry->second));
    return entry->second;
  };
  placement = {};
  if (!keeps_together(pick)) return Obstacle{Obstacle::Kind::device_full, pick[0]->site.site, {}};
  for (std::size_t unit = 0; unit < units_.size(); ++unit) {
    const Task& task = task_of(unit);
    const TaskOption& option = *pick[unit];
    if (task.first_instance == 0) placement.replicas.emplace_back();
    if (unit == 0 || option.site.hops > placement.hops) {
      placement.site = option.site.site;
      placement.hops = option.site.hops;
    }
    const Mapping::Eligible devices{devices_of(task, option),
                                    option.has_all_pools ? std::span<const PoolId>() : span_of(option.pools),
                                    !node_for(task).valid(), !node_for(task).valid() && !option.is_mix};
    for (std::size_t instance = task.first_instance; instance < task.first_instance + task.parts; ++instance) {
      const Binding old = kept != nullptr ? kept->replicas[units_[unit].replica].bindings[instance] : Binding();
      const bool stays = old.device.valid() && old.variant == option.variant &&
                         std::ranges::count(option.pools, platform_.devices[old.device].pool) > 0;
      placement.replicas.back().bindings.push_back({stays ? old.device : DeviceId(), option.variant});
      eligible.push_back(devices);
    }
  }
  return planner_.complete(request_, ledger, eligible, vacancy_, placement);
}

}  // namespace kumosim
