#include "policy/search/search.hpp"

#include <algorithm>

#include "policy/search/relaxation.hpp"

namespace kumosim {
namespace {

/// Of its options, and of the pairs of them that flows join.
double size_of(const Choices& choices, const Menu& menu) {
  double size = 0;
  const std::vector<Hop> hops = hops_of(choices);
  for (std::size_t first = 0; first < menu.size(); ++first) {
    size += static_cast<double>(menu[first].size());
    if (choices.task_of(first).first_instance != 0) continue;
    const auto options = [&](std::optional<std::size_t> unit) { return unit ? menu[first + *unit].size() : 1; };
    for (const Hop& hop : hops) size += static_cast<double>(options(hop.from) * options(hop.to));
  }
  return size;
}

/// Bounds that need no route but the latency from the source, and so stay cheap among thousands of sites.
class RoughBounds {
public:
  RoughBounds(const Choices& choices, const Menu& menu) : units_(menu.size()) {
    for (std::size_t unit = 0; unit < menu.size(); ++unit) {
      Metrics& least = units_[unit].least;
      for (const auto metric : {&Metrics::response_time, &Metrics::price, &Metrics::energy}) {
        least.*metric = infinity;
        for (const TaskOption* option : menu[unit]) least.*metric = std::min(least.*metric, option->least.*metric);
      }
      all_.price += least.price;
      all_.energy += least.energy;
    }
    std::vector<Hop> hops = hops_of(choices);
    if (choices.application().graph.is_gang) hops.clear();
    std::ranges::sort(hops, {}, &Hop::from);
    for (std::size_t first = 0; first < menu.size(); ++first) {
      if (choices.task_of(first).first_instance != 0) continue;
      for (const Hop& hop : hops) follow(first, hop.from, hop.to, &Unit::before);
      for (auto hop = hops.rbegin(); hop != hops.rend(); ++hop) follow(first, hop->to, hop->from, &Unit::after);
    }
    for (const Unit& unit : units_)
      all_.response_time = std::max(all_.response_time, unit.before.any + unit.least.response_time + unit.after.any);
  }

  [[nodiscard]] Metrics with(std::size_t index, const TaskOption& option) const {
    const Unit& unit = units_[index];
    const auto longest = [&](const Paths& paths) { return std::max(paths.any, paths.of_source + option.site.latency); };
    const double time = longest(unit.before) + option.least.response_time + longest(unit.after);
    return {std::max(all_.response_time, time), all_.price - unit.least.price + option.least.price,
            all_.energy - unit.least.energy + option.least.energy, option.least.overload};
  }

private:
  /// The longest times of the tasks on one side of a unit.
  struct Paths {
    double any = 0;
    double of_source = -infinity;  ///< of the paths that reach the source
  };
  struct Unit {
    Metrics least;
    Paths before;
    Paths after;
  };

  void follow(std::size_t first, std::optional<std::size_t> far, std::optional<std::size_t> near, Paths Unit::*side) {
    if (!near) return;
    Paths& own = units_[first + *near].*side;
    Paths beyond{0, 0};
    if (far) {
      const Unit& other = units_[first + *far];
      beyond = {(other.*side).any + other.least.response_time, (other.*side).of_source + other.least.response_time};
    }
    own = {std::max(own.any, beyond.any), std::max(own.of_source, beyond.of_source)};
  }

  std::vector<Unit> units_;
  Metrics all_;
};

}  // namespace

Best Search::result() const {
  Best best{best_, is_cut_short_};
  Placement staying;
  if (best_ && wishes_.kept != nullptr && !choices_.complete(pick_, choices_.ledger(), staying, wishes_.kept) &&
      request_.accepts(staying.metrics) && !objective_.prefers(best_->metrics, staying.metrics))
    best.placement = std::move(staying);
  if (best.placement) best.placement->is_cut_short = is_cut_short_;
  return best;
}

bool Search::is_wanted(const Metrics& least) const {
  return request_.accepts(least) && (!best_ || objective_.prefers(least, best_->metrics));
}

/// Returns its metrics if it fits, even outside the limits.
std::optional<Metrics> Search::attempt(const Pick& pick) {
  const auto [entry, is_new] = tried_.try_emplace(pick);
  if (!is_new) return entry->second;
  const Application& application = choices_.application();
  constexpr double most_at_once = 1e4;  // so that a large application still has several tries
  const std::size_t steps =
      application.instance_count() + application.serving.replicas * application.graph.connections.size();
  steps_ -= std::min(most_at_once, static_cast<double>(steps));
  Placement placement;
  if (const std::optional<Obstacle> obstacle = choices_.complete(pick, choices_.ledger(), placement)) {
    is_cut_short_ |= !obstacle->is_certain;
    return {};
  }
  entry->second = placement.metrics;
  if (is_wanted(placement.metrics)) {
    best_ = std::move(placement);
    pick_ = pick;
  }
  return entry->second;
}

bool Search::is_as_promised(const Selection& selection, const Menu& menu, const Selection::Pick& pick) {
  const std::optional<Metrics> promised = selection.cost_of(pick);
  const std::optional<Metrics> got = promised ? attempt(pick_from(menu, pick)) : std::nullopt;
  return promised && got && request_.accepts(*got) && !objective_.prefers(*promised, *got);
}

bool Search::matches(const std::vector<TaskOption>& options, const Metrics& metrics) {
  Pick pick;
  for (const TaskOption& option : options) pick.push_back(&option);
  const std::optional<Metrics> got = attempt(pick);
  is_cut_short_ = false;
  return got && best_ && !objective_.prefers(metrics, *got);
}

void Search::look_at_all() {
  const std::span<const std::uint32_t> most_hops = wishes_.most_hops;
  const auto look_within_hops = [&](Menu& menu) {
    const std::size_t instances = choices_.application().graph.instances.size();
    std::size_t replicas = 0;
    for (std::size_t unit = 0; unit < menu.size() && !most_hops.empty(); ++unit) {
      const std::size_t first = choices_.task_of(unit).first_instance;
      replicas += first == 0 ? 1 : 0;
      const std::uint32_t most = most_hops[(replicas - 1) * instances + first];
      std::erase_if(menu[unit], [&](const TaskOption* option) { return option->site.hops > most; });
    }
    look_at(std::move(menu));
  };
  for (Menu& menu : choices_.menus()) look_within_hops(menu);
  // However large the whole is, no placement at one site is missed.
  if (!is_cut_short_ || choices_.application().serving.one_site) return;
  for (Menu& menu : choices_.site_by_site()) look_within_hops(menu);
}

void Search::look_at(Menu menu) {
  drop_options_without_room(menu);
  if (count_picks(menu) == 0 || is_done()) return;
  widen(menu, false);
  const bool may_overload = request_.max_response_time == infinity && (!best_ || best_->metrics.overload > 0);
  if (may_overload && count_picks(menu) > 1) widen(menu, true);
}

/// The options that bounds do not rule out; for each unit only those at its most promising sites.
Menu Search::promising(const Menu& menu, std::size_t most_sites) const {
  const RoughBounds bounds(choices_, menu);
  Menu kept(menu.size());
  for (std::size_t unit = 0; unit < menu.size(); ++unit) {
    std::ranges::copy_if(menu[unit], std::back_inserter(kept[unit]),
                         [&](const TaskOption* option) { return is_wanted(bounds.with(unit, *option)); });
    if (kept[unit].size() <= most_sites) continue;
    std::vector<const TaskOption*> ranked = kept[unit];
    std::ranges::stable_sort(ranked, {},
                             [&](const TaskOption* option) { return objective_.rank(bounds.with(unit, *option)); });
    std::set<SiteId> sites;
    for (auto next = ranked.begin(); next != ranked.end() && sites.size() < most_sites; ++next)
      sites.insert((*next)->site.site);
    std::erase_if(kept[unit], [&](const TaskOption* option) { return !sites.contains(option->site.site); });
  }
  return kept;
}

/// Takes in more and more sites, until the best so far rules out the rest.
void Search::widen(const Menu& menu, bool may_overload) {
  constexpr double largest_size = 2e5;
  constexpr std::size_t growth = 4;
  for (std::size_t sites = growth; !is_done(); sites *= growth) {
    const Menu part = promising(menu, sites);
    if (count_picks(part) == 0) return;
    if (size_of(choices_, part) > largest_size && count_picks(part) > 1) {
      is_cut_short_ = true;
      return;
    }
    solve(part, may_overload);
    const Menu rest = promising(menu, SIZE_MAX);
    const auto was_solved = [](const auto& wanted, const auto& solved) {
      return std::ranges::all_of(wanted,
                                 [&](const TaskOption* option) { return std::ranges::count(solved, option) > 0; });
    };
    if (count_picks(rest) == 0 || std::ranges::equal(rest, part, was_solved)) return;
  }
}

void Search::solve(const Menu& menu, bool may_overload) {
  if (count_picks(menu) == 1) {
    attempt(first_pick(menu));
    return;
  }
  Selection selection = relax(choices_, menu, may_overload);
  const auto wanted = [&](const Metrics& least) { return is_wanted(least); };
  selection.narrow(wanted);
  if (const std::optional<Selection::Pick> guess = selection.guess(objective_)) attempt(pick_from(menu, *guess));
  if (is_done()) return;
  selection.narrow(wanted);
  if (selection.count_picks() == 0 || settle(selection, menu)) return;
  is_cut_short_ = true;
  climb(menu);
}

/// Returns whether the selection is proven to hold nothing better.
bool Search::settle(Selection& selection, const Menu& menu) {
  constexpr double few_picks = 64;
  constexpr double most_listed = 5000;
  constexpr double largest_model = 2e4;
  const auto wanted = [&](const Metrics& least) { return is_wanted(least); };
  const bool is_overloaded = best_ && best_->metrics.overload > 0;
  if (selection.count_picks() > few_picks && selection.is_chain() && !is_overloaded) {
    const Selection::Found found = selection.best_of_chain(objective_, wanted);
    if (found.is_proven && (!found.pick || is_as_promised(selection, menu, *found.pick))) return true;
    selection.narrow(wanted);
  }
  if (selection.count_picks() <= most_listed) {
    for (const auto& [least, pick] : selection.list(objective_, wanted)) {
      if (!is_wanted(least) || is_done()) continue;
      if (steps_ <= 0) return false;
      attempt(pick_from(menu, pick));
    }
    return true;
  }
  if (size_of(choices_, menu) > largest_model) return false;
  // First the objective, and then what breaks its ties.
  if (!minimise(selection, menu, objective_.weights, {{}, infinity})) return false;
  if (!best_ || is_done() || best_->metrics.overload > 0) return !best_ || is_done();
  const bool is_time_alone = objective_.weights.price == 0 && objective_.weights.energy == 0;
  const Selection::Limit as_good{objective_.weights, objective_.of(best_->metrics) * (1 + 1e-9)};
  return minimise(selection, menu, is_time_alone ? Metrics{0, 1, 0} : Metrics{1, 0, 0}, as_good);
}

/// Has GLPK propose picks with a lower weighted sum than the best so far. Returns whether it ran out of them.
bool Search::minimise(Selection selection, const Menu& menu, const Metrics& weights, const Selection::Limit& limit) {
  constexpr std::size_t most_proposals = 8;
  constexpr double least_gain = 1e-7;
  const Objective sum{{}, weights};
  const Objective limited{{}, limit.weights};
  std::vector<Selection::Pick> refuted;
  while (refuted.size() < most_proposals && work_ > 0 && !is_done()) {
    const bool has_rival = best_ && best_->metrics.overload == 0;
    const double most = has_rival ? sum.of(best_->metrics) * (1 - least_gain) : infinity;
    selection.narrow([&](const Metrics& least) {
      return request_.accepts(least) && sum.of(least) < most && limited.of(least) <= limit.most;
    });
    const std::vector<Selection::Limit> limits{
        {{1, 0, 0}, request_.max_response_time}, {{0, 1, 0}, request_.max_price}, {weights, most}, limit};
    const Selection::Found found = selection.solve(weights, limits, refuted, work_);
    if (!found.pick) return found.is_proven;
    if (is_as_promised(selection, menu, *found.pick) && at_most(limited.of(best_->metrics), limit.most) &&
        at_most(sum.of(best_->metrics), sum.of(*selection.cost_of(*found.pick))))
      return found.is_proven;
    refuted.push_back(*found.pick);
  }
  return is_done();
}

/// Changes one task at a time while that gains.
void Search::climb(const Menu& menu) {
  for (bool gained = best_.has_value(); gained;) {
    const Pick before = pick_;
    for (std::size_t unit = 0; unit < menu.size(); ++unit) {
      for (const TaskOption* option : menu[unit]) {
        if (steps_ <= 0) return;
        Pick changed = pick_;
        changed[unit] = option;
        attempt(changed);
      }
    }
    gained = pick_ != before;
  }
}

}  // namespace kumosim
