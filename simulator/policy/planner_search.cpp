#include <algorithm>

#include "policy/planner_memory.hpp"
#include "policy/search/search.hpp"

namespace kumosim {

namespace {

/// The best that a menu has for another objective, within other limits. `menu` is its number among those of the
/// request.
std::optional<Placement> best_if(const Planner& planner, Request request, std::size_t menu, const Objective& objective,
                                 double max_price) {
  request.max_response_time = infinity;
  request.max_price = max_price;
  const Choices choices(planner, request, planner.empty_ledger(), nullptr, objective);
  Search search(choices, objective);
  search.look_at(choices.menus()[menu]);
  return search.result().placement;
}

/// What keeps a request from the best pick that a menu would have on an empty platform. If there is none: the limit
/// that no pick keeps, or what even the first lacks.
Obstacle obstacle_in(const Choices& if_empty, const Menu& menu, std::size_t number, const Ledger& ledger) {
  const Planner& planner = if_empty.planner();
  const Request& request = if_empty.request();
  const std::vector<Objective>& objectives = planner.workload().objectives;
  Search search(if_empty, objectives[request.objective]);
  search.look_at(menu);
  Pick pick = search.pick();
  if (pick.empty()) {
    std::optional<Placement> outside;
    if (request.max_response_time != infinity)
      outside = best_if(planner, request, number, objectives[Request::minimize_response_time], request.max_price);
    if (!outside && request.max_price != infinity)
      outside = best_if(planner, request, number, objectives[Request::minimize_price], infinity);
    if (const auto limit = outside ? broken_limit(request, *outside) : std::nullopt) return *limit;
    pick = if_empty.plain_pick(menu);
  }
  Placement placement;
  std::optional<Obstacle> obstacle = if_empty.complete(pick, ledger, placement);
  if (!obstacle) obstacle = broken_limit(request, placement);
  return obstacle.value_or(Obstacle{Obstacle::Kind::device_full, placement.site, {}});
}

}  // namespace

std::optional<Obstacle> broken_limit(const Request& request, const Placement& placement) {
  const Metrics& metrics = placement.metrics;
  if (request.accepts(metrics)) return {};
  if (!at_most(metrics.price, request.max_price))
    return Obstacle{Obstacle::Kind::price_limit, placement.site, {}, metrics.price};
  if (metrics.overload > 0) return Obstacle{Obstacle::Kind::overloaded, placement.site, {}, metrics.overload};
  return Obstacle{Obstacle::Kind::response_time_limit, placement.site, {}, metrics.response_time};
}

Router::Sites Planner::sites_for(const Request& request) const {
  if (!request.pin.site.valid()) return router_.sites_in_reach(request.source.site);
  const std::optional<Router::Reachable> pinned = router_.reach(request.source.site, request.pin.site);
  return pinned ? Router::Sites{*pinned} : Router::Sites();
}

std::optional<Placement> Planner::as_if_alone(const Request& request, const Ledger& ledger) const {
  if (has_few_sites(request)) return {};  // they are quicker to scan
  const Recalled alone = recall(request);
  if (!alone.metrics) return {};
  const Objective& objective = workload_.objectives[request.objective];
  Request pinned = request;
  pinned.pin.site = alone.site;
  std::optional<Placement> there = best_pool(pinned, ledger, nullptr, objective, UINT32_MAX);
  return there && !objective.prefers(*alone.metrics, there->metrics) ? there : std::nullopt;
}

Best Planner::best(const Request& request, const Ledger& ledger, const Vacancy* vacancy, const Wishes& wishes) const {
  const Objective& objective =
      wishes.objective != nullptr ? *wishes.objective : workload_.objectives[request.objective];
  // Others only make things worse, so what is best without them is best beside them if it loses nothing.
  const bool is_usual =
      health_.all_up() && vacancy == nullptr && wishes.objective == nullptr && wishes.most_hops.empty();
  if (workload_.application_of(request).instance_count() == 1) {
    if (std::optional<Placement> same = is_usual ? as_if_alone(request, ledger) : std::nullopt)
      return {std::move(same)};
    return {
        best_pool(request, ledger, vacancy, objective, wishes.most_hops.empty() ? UINT32_MAX : wishes.most_hops[0])};
  }
  const Choices choices(*this, request, ledger, vacancy, objective);
  Search search(choices, objective, wishes);
  if (is_usual && !workload_.application_of(request).serving.one_site && count_picks(choices.anywhere()) > 1) {
    const Recalled alone = recall(request);
    if (!alone.metrics && !alone.is_cut_short) return {};
    if (alone.metrics && search.matches(alone.pick, *alone.metrics)) {
      Best best = search.result();
      best.is_cut_short = alone.is_cut_short;
      best.placement->is_cut_short = alone.is_cut_short;
      return best;
    }
  }
  search.look_at_all();
  return search.result();
}

std::vector<Placement> Planner::candidates(const Request& request, const Ledger& ledger, const Vacancy* vacancy) const {
  constexpr double most_listed = 16;
  const Application& application = workload_.application_of(request);
  if (application.instance_count() == 1) return scan_pools(request, ledger, vacancy, nullptr);
  const Objective& objective = workload_.objectives[request.objective];
  const Choices choices(*this, request, ledger, vacancy, objective);
  std::vector<Placement> found;
  for (const Menu& menu : choices.site_by_site()) {
    if (count_picks(menu) > most_listed) {
      Search search(choices, objective);
      search.look_at(menu);
      if (std::optional<Placement> placement = search.result().placement) found.push_back(std::move(*placement));
      continue;
    }
    for (const Pick& pick : all_picks(menu)) {
      Placement placement;
      if (!std::ranges::all_of(pick, &TaskOption::has_room) || choices.complete(pick, ledger, placement)) continue;
      if (request.accepts(placement.metrics)) found.push_back(std::move(placement));
    }
  }
  if (application.serving.one_site || count_picks(choices.anywhere()) <= 1) return found;
  std::optional<Placement> split = best(request, ledger, vacancy).placement;
  const auto is_worse = [&](const Placement& other) { return objective.prefers(split->metrics, other.metrics); };
  if (!split || !std::ranges::all_of(found, is_worse)) return found;
  found.insert(std::ranges::upper_bound(found, split->hops, {}, &Placement::hops), std::move(*split));
  return found;
}

Planner::Hindrances Planner::hindrances(const Request& request, const Ledger& ledger) const {
  Hindrances found;
  if (workload_.application_of(request).instance_count() == 1) {
    found.fits = !scan_pools(request, ledger, nullptr, &found.obstacles).empty();
  } else {
    const Best now = best(request, ledger);
    found.fits = now.placement.has_value();
    found.is_cut_short = now.is_cut_short;
    if (found.fits) return found;
    const Choices if_empty(*this, request, empty_, nullptr, workload_.objectives[request.objective]);
    for (const Menu& menu : if_empty.menus())
      found.obstacles.push_back(obstacle_in(if_empty, menu, found.obstacles.size(), ledger));
  }
  if (request.pin.site.valid() && sites_for(request).empty())
    found.obstacles.push_back({Obstacle::Kind::no_route, request.pin.site, {}});
  return found;
}

}  // namespace kumosim
