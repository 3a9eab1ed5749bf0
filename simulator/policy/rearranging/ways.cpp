#include "policy/rearranging/ways.hpp"

#include <algorithm>

namespace kumosim {

template <class Use>
void WayFinder::without(const Member& member, Use use) {
  if (member.current == nullptr) {
    use(cluster_.ledger);
    return;
  }
  if (!what_if_) what_if_ = cluster_.ledger;
  what_if_->release(member.current->claims);
  use(*what_if_);
  what_if_->reserve(member.current->claims);
}

Prospects& WayFinder::prospects_of(const Request& request) {
  constexpr std::size_t most_remembered = 1'000'000;
  const double most_picks = std::clamp(4e6 / static_cast<double>(members_), 64.0, 2e4);
  if (remembered_ > most_remembered) {
    prospects_.clear();
    remembered_ = 0;
  }
  const Key key{request.shape(), &planner_.workload().invocations_of(request)};
  const auto [entry, is_new] = prospects_.try_emplace(key, planner_, request, most_picks);
  if (is_new) remembered_ += entry->second.list().size();
  return entry->second;
}

double WayFinder::cost_of(const Member& member, const Metrics& metrics, std::size_t moved) const {
  if (member.current == nullptr) return 0;
  return terms_.of_metrics(cluster_.objective(*member.request), member.current->metrics, metrics) +
         terms_.of_moving(moved);
}

double WayFinder::cost_of(const Member& member, const Placement& placement) const {
  if (!member.request->accepts(placement.metrics)) return infinity;
  const std::size_t moved = member.current != nullptr ? placement.count_moved(*member.current, planner_.platform()) : 0;
  return cost_of(member, placement.metrics, moved);
}

void WayFinder::add(const Member& member, Placement placement, Ways& ways) const {
  planner_.assess(*member.request, planner_.empty_ledger(), placement);
  const double cost = cost_of(member, placement);
  const auto is_same = [&](const Way& way) {
    return way.kind == Way::Kind::real && way.cost == cost && way.placement->replicas == placement.replicas;
  };
  if (cost == infinity || (!ways.listed.empty() && is_same(ways.listed.back()))) return;
  ways.listed.push_back({Way::Kind::real, cost, std::make_shared<Placement>(std::move(placement))});
}

/// Returns whether that is all that the pick allows.
bool WayFinder::add_pick(const Member& member, const Choices& choices, const Pick& pick, Ways& ways) {
  const Platform& platform = planner_.platform();
  const auto needs_no_mapping = [&](const TaskOption* option) {
    const PoolId pool = option->pools[0];
    const bool is_one_device = platform.pools[pool].count == 1 && platform.sites[option->site.site].fabrics.count == 0;
    return option->pools.size() == 1 && (is_one_device || planner_.is_poolable(*member.request, pool));
  };
  const auto add_on = [&](const Ledger& ledger, const Placement* kept) {
    Placement placement;
    const std::optional<Obstacle> obstacle = choices.complete(pick, ledger, placement, kept);
    if (!obstacle) add(member, std::move(placement), ways);
    return obstacle;
  };
  if (std::ranges::all_of(pick, needs_no_mapping)) {
    const std::optional<Obstacle> obstacle = add_on(planner_.empty_ledger(), nullptr);
    return !obstacle || obstacle->is_certain;
  }
  bool fits_now = false;
  without(member, [&](const Ledger& ledger) {
    if (member.current != nullptr) fits_now = !add_on(ledger, member.current);
    fits_now |= !add_on(ledger, nullptr);
  });
  // What is full now may have room once others have left it.
  if (!fits_now && add_on(planner_.empty_ledger(), member.current)) add_on(planner_.empty_ledger(), nullptr);
  return false;
}

/// Each task goes alone to its cheapest options.
void WayFinder::add_single_moves(const Member& member, const Choices& choices, std::size_t count, Ways& ways) {
  const Platform& platform = planner_.platform();
  std::vector<TaskOption> now(choices.units().size());
  Pick pick;
  for (std::size_t unit = 0; unit < now.size(); ++unit) {
    const std::span parts(&first_binding(choices, *member.current, unit), choices.task_of(unit).parts);
    if (!std::ranges::all_of(parts, [](const Binding& part) { return part.device.valid(); })) return;
    const auto site = planner_.router().reach(member.request->source.site, platform.devices[parts[0].device].site);
    if (!site) return;
    now[unit].site = *site;
    now[unit].variant = parts[0].variant;
    for (const Binding& part : parts) {
      const PoolId pool = platform.devices[part.device].pool;
      if (std::ranges::count(now[unit].pools, pool) == 0) now[unit].pools.push_back(pool);
    }
    pick.push_back(&now[unit]);
  }
  Menu menu = choices.anywhere();
  drop_options_without_room(menu);
  Ways found;
  const std::size_t most_for_a_unit = std::max<std::size_t>(4 * count / menu.size(), 2);
  for (std::size_t unit = 0; unit < menu.size() && unit < 4 * count; ++unit) {
    ways.has_more |= menu[unit].size() > most_for_a_unit;
    for (std::size_t option = 0; option < std::min(menu[unit].size(), most_for_a_unit); ++option) {
      pick[unit] = menu[unit][option];
      add_pick(member, choices, pick, found);
    }
    pick[unit] = &now[unit];
  }
  std::ranges::stable_sort(found.listed, {}, &Way::cost);
  if (found.listed.size() > count) {
    found.listed.resize(count);
    ways.has_more = true;
  }
  std::ranges::move(found.listed, std::back_inserter(ways.listed));
}

/// Whatever the metrics that the guide leaves out, no placement gains more than its best.
double WayFinder::least_cost(const Member& member, const Best& if_empty) const {
  if (!if_empty.placement && !if_empty.is_cut_short) return infinity;
  if (member.current == nullptr) return 0;
  const Metrics& before = member.current->metrics;
  const Objective guide = terms_.guide(before);
  Metrics least;
  const bool is_known = if_empty.placement && !if_empty.is_cut_short && before.overload == 0;
  for (const auto metric : {&Metrics::response_time, &Metrics::price, &Metrics::energy}) {
    if (is_known && guide.weights.*metric > 0) least.*metric = if_empty.placement->metrics.*metric;
  }
  return terms_.of_moving(0) - gain_of(before, least, terms_.weights);
}

std::vector<Way> WayFinder::search(const Member& member) {
  if (planner_.workload().application_of(*member.request).instance_count() == 1) return {};
  if (prospects_of(*member.request).is_whole()) return {};
  Ways ways;
  const auto add_best = [&](const Ledger& ledger) {
    Best best =
        member.current != nullptr ? best_for(member, terms_, planner_, ledger) : planner_.best(*member.request, ledger);
    if (best.placement) add(member, *best.placement, ways);
    return best;
  };
  const double least = least_cost(member, add_best(planner_.empty_ledger()));
  without(member, add_best);
  if (least != infinity) ways.listed.push_back({Way::Kind::anywhere, least, nullptr});
  return std::move(ways.listed);
}

/// For a member whose picks cannot all be listed.
void WayFinder::add_likely(const Member& member, const Choices& choices, std::size_t count, Ways& ways) {
  if (member.current != nullptr && !choices.application().serving.one_site)
    add_single_moves(member, choices, count, ways);
  std::vector<Menu> menus = choices.site_by_site();
  ways.has_more |= menus.size() > count;
  menus.resize(std::min(menus.size(), count));
  for (const Menu& menu : menus) add_pick(member, choices, choices.plain_pick(menu), ways);
}

Ways WayFinder::find(const Member& member, std::size_t count) {
  const Request& request = *member.request;
  if (planner_.router().reaches_anywhere() || planner_.workload().application_of(request).instance_count() > 1)
    return find_among(prospects_of(request), member, count);
  Prospects few(planner_, request, 0);  // not worth remembering
  return find_among(few, member, count);
}

/// Whether a member of one task has it already, but for the choice of a device.
bool WayFinder::has_already(const Member& member, const Binding& binding) const {
  const Platform& platform = planner_.platform();
  if (member.current == nullptr || !platform.spec->links.empty()) return false;
  const Binding& now = member.current->replicas[0].bindings[0];
  const PoolId pool = platform.devices[binding.device].pool;
  return now.variant == binding.variant && platform.devices[now.device].pool == pool &&
         planner_.is_poolable(*member.request, pool);
}

Ways WayFinder::find_among(Prospects& prospects, const Member& member, std::size_t count) {
  const Choices* choices = prospects.choices();
  SmallVector<std::pair<double, std::size_t>, 8> ranked;
  ranked.reserve(prospects.list().size());
  for (std::size_t index = 0; index < prospects.list().size(); ++index) {
    const Prospects::Prospect& prospect = prospects.list()[index];
    const std::size_t moved = member.current != nullptr ? prospects.count_moved(prospect, *member.current) : 0;
    const double cost = cost_of(member, prospect.least, moved);
    const bool is_staying = choices == nullptr && cost >= member.staying && has_already(member, prospect.only);
    if (cost != infinity && !is_staying) ranked.emplace_back(cost, index);
  }
  Ways ways;
  if (ranked.size() > 2 * count) {
    std::partial_sort(ranked.begin(), ranked.begin() + static_cast<std::ptrdiff_t>(count + 1), ranked.end());
    ways.rest = ranked[count].first;
    ways.has_more = true;
    ranked.resize(count);
  }
  ways.listed.reserve(ranked.size());
  for (const auto& [cost, index] : ranked) {
    if (choices == nullptr) {
      ways.listed.push_back({Way::Kind::real, cost, prospects.placement_of(index)});
      continue;
    }
    const Pick& pick = prospects.list()[index].pick;
    const std::size_t known = ways.listed.size();
    if (add_pick(member, *choices, pick, ways)) continue;
    const bool is_realised = ways.listed.size() > known;
    ways.listed.push_back(
        {Way::Kind::any_devices, cost,
         is_realised ? ways.listed.back().placement : std::make_shared<Placement>(prospects.outline_of(pick))});
  }
  if (!prospects.is_whole()) add_likely(member, *choices, count, ways);
  return ways;
}

}  // namespace kumosim
