#include "policy/wiring.hpp"

#include <algorithm>
#include <map>

#include "optimize/mip.hpp"

namespace kumosim {

void Wiring::add(const Ends& ends, Route& route, double offered) {
  if (std::ranges::any_of(route, [&](ChannelId channel) { return router_.may_go_round(channel); }))
    wanted_.push_back({ends.from, ends.to, &ends.flow, &route, offered});
}

Wiring::Taken Wiring::taken(ChannelId channel) const {
  const auto found = taken_.empty() ? taken_.end() : taken_.find(channel);
  return found == taken_.end() ? Taken() : found->second;
}

/// A fabric routes shared flows by fixed rules, so there only reservations turn them aside.
bool Wiring::has_room(const Wanted& wanted, ChannelId channel) const {
  if (std::ranges::count(closed_, channel) > 0) return false;
  const LinkType& link = platform_.type_of(channel);
  if (link.rate() == infinity || !router_.may_go_round(channel)) return true;
  const Taken own = taken(channel);
  const Amount free = ledger_.free(platform_.resources.of(channel)) - own.reserved;
  if (wanted.flow->bandwidth > 0) return free >= bandwidth_amount(wanted.flow->bandwidth);
  const Amount all = bandwidth_amount(link.rate());
  if (fills(all - free, all)) return false;
  if (link.fat_pipe || platform_.links[Platform::link_of(channel)].role == Link::Role::cable) return true;
  const double of_others = gauge_share(ledger_.reading(ResourceIds::gauges_of(channel).load));
  const double left = static_cast<double>(free) / 8 / link.rate();
  return of_others + (own.offered + wanted.offered) / link.rate() < left * (1 - load_rounding);
}

/// Of parallel links that are as quick, a reservation takes the cheapest that has room. A shared flow takes the one
/// that leaves it most beside the request's other flows, and requests are spread over those that are equal.
void Wiring::choose_twins(const Wanted& wanted) const {
  const bool reserves = wanted.flow->bandwidth > 0;
  const auto rank = [&](ChannelId twin) {
    const LinkType& type = platform_.type_of(twin);
    const auto sharers = static_cast<double>(taken(twin).shared_flows + 1);
    return std::tuple(!has_room(wanted, twin), reserves ? type.price / type.rate() : 0, -type.rate() / sharers);
  };
  SiteId sender = wanted.from.site;
  for (ChannelId& channel : *wanted.route) {
    const LinkId own = Platform::link_of(channel);
    if (platform_.links[own].role > Link::Role::site_link) continue;
    if (platform_.links[own].twin.valid()) {
      Route best;
      for (const ChannelId twin : platform_.twins_from(sender, own)) {
        if (!health_.up(Platform::link_of(twin)) ||
            platform_.type_of(twin).latency != platform_.type_of(channel).latency)
          continue;
        if (!best.empty() && rank(twin) < rank(best[0])) best.clear();
        if (best.empty() || rank(twin) == rank(best[0])) best.push_back(twin);
      }
      channel = best[reserves ? 0 : request_ % best.size()];
    }
    sender = platform_.other_end(own, sender);
  }
}

bool Wiring::find_room(const Wanted& wanted) const {
  const auto is_open = [&](ChannelId channel) { return has_room(wanted, channel); };
  choose_twins(wanted);
  if (std::ranges::all_of(*wanted.route, is_open)) return true;
  std::vector<Route> longer = router_.routes_like(wanted.ends(), *wanted.route, is_open, 1);
  if (longer.empty()) return false;
  *wanted.route = std::move(longer[0]);
  choose_twins(wanted);
  return true;
}

void Wiring::take(const Wanted& wanted) {
  const bool reserves = wanted.flow->bandwidth > 0;
  for (const ChannelId channel : *wanted.route) {
    const bool is_between_sites = platform_.links[Platform::link_of(channel)].role <= Link::Role::site_link;
    if (!reserves && !is_between_sites) continue;
    Taken& own = taken_[channel];
    own.reserved += bandwidth_amount(wanted.flow->bandwidth);
    own.offered += wanted.offered;
    own.shared_flows += reserves ? 0 : 1;
  }
}

bool Wiring::run() {
  if (wanted_.size() == 1) {
    find_room(wanted_[0]);
    return true;
  }
  std::stable_sort(wanted_.begin(), wanted_.end(),
                   [](const Wanted& a, const Wanted& b) { return a.flow->bandwidth > b.flow->bandwidth; });
  const auto reserves = [](const Wanted& wanted) { return wanted.flow->bandwidth > 0; };
  const auto reserving = span_of(wanted_).first(static_cast<std::size_t>(std::ranges::count_if(wanted_, reserves)));
  bool is_settled = true;
  for (const Wanted& wanted : reserving) {
    if (find_room(wanted)) {
      take(wanted);
      continue;
    }
    taken_.clear();
    if (!find_room(wanted)) return true;  // not even alone
    is_settled = route_together(reserving);
    break;
  }
  for (const Wanted& wanted : span_of(wanted_).subspan(reserving.size())) {
    find_room(wanted);
    take(wanted);
  }
  return is_settled;
}

/// One after another they are in each other's way, so GLPK gives each one of its shortest paths, at the least latency.
bool Wiring::route_together(std::span<const Wanted> reserving) {
  constexpr std::size_t most_connections = 64;
  constexpr std::size_t most_paths = 16;
  if (reserving.size() > most_connections) return false;
  Mip mip;
  std::vector<std::pair<Route*, Route>> columns;
  std::map<ChannelId, Mip::Terms> loads;
  bool has_all_paths = true;
  for (const Wanted& wanted : reserving) {
    const auto is_open = [&](ChannelId channel) { return has_room(wanted, channel); };
    Mip::Terms one;
    for (Route& route : router_.routes_like(wanted.ends(), *wanted.route, is_open, most_paths)) {
      double milliseconds = 0;
      for (const ChannelId channel : route) {
        milliseconds += 1000 * platform_.type_of(channel).latency + 1e-3;
        if (!router_.may_go_round(channel)) continue;
        const auto free = static_cast<double>(ledger_.free(platform_.resources.of(channel)));
        loads[channel].push_back({mip.columns(), static_cast<double>(bandwidth_amount(wanted.flow->bandwidth)) / free});
      }
      one.push_back({mip.add_integer(milliseconds, 1), 1});
      columns.emplace_back(wanted.route, std::move(route));
    }
    if (one.empty()) return true;
    has_all_paths &= one.size() < most_paths;
    mip.add_choice(std::move(one), 1);
  }
  for (auto& [channel, terms] : loads) mip.add_row(std::move(terms), -infinity, 1);
  double work = 1e6;
  const Mip::Result result = mip.solve(work);
  if (result.values.empty()) return has_all_paths && result.status == Mip::Status::infeasible;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (result.values[column] > 0.5) *columns[column].first = std::move(columns[column].second);
  }
  for (const Wanted& wanted : reserving) take(wanted);
  return true;
}

}  // namespace kumosim
