// Longer paths for the reservations of a way, where links are too tight for all who want them.
#include <algorithm>

#include "policy/rearranging/ways.hpp"

namespace kumosim {
namespace {

/// A connection of a replica, and a channel that it does without.
using Ban = std::tuple<std::size_t, std::size_t, ChannelId>;
using Bans = std::set<Ban>;

std::vector<Ban> tight_crossings(const TaskGraph& graph, const Placement& placement, const std::set<ChannelId>& tight) {
  std::vector<Ban> crossings;
  for (std::size_t replica = 0; replica < placement.replicas.size(); ++replica) {
    const auto& routes = placement.replicas[replica].routes;
    for (std::size_t connection = 0; connection < routes.size(); ++connection) {
      if (graph.flow_of(connection).bandwidth == 0) continue;
      for (const ChannelId channel : routes[connection]) {
        if (tight.contains(channel)) crossings.emplace_back(replica, connection, channel);
      }
    }
  }
  return crossings;
}

std::optional<Placement> with_ban(const Planner& planner, const Request& request, Placement placement, const Bans& bans,
                                  const Ban& latest) {
  const auto [replica, connection, channel] = latest;
  std::vector<ChannelId> closed;
  for (const Ban& ban : bans) {
    if (std::get<0>(ban) == replica && std::get<1>(ban) == connection) closed.push_back(std::get<2>(ban));
  }
  const TaskGraph& graph = planner.workload().application_of(request).graph;
  const Ends ends = ends_of(planner.platform(), graph, placement.replicas[replica], connection, request.source);
  if (!planner.go_round(request.id, ends, closed, placement.replicas[replica].routes[connection])) return {};
  planner.assess(request, planner.empty_ledger(), placement);
  return placement;
}

}  // namespace

/// Any other path either has all tight channels of a listed one, and is no better, or lacks one of them. So banning
/// each in turn, and going on from there, misses nothing.
void WayFinder::add_detours(const Member& member, const std::set<ChannelId>& tight, std::size_t most,
                            Ways& ways) const {
  const TaskGraph& graph = planner_.workload().application_of(*member.request).graph;
  const std::size_t shortest = ways.listed.size();
  for (std::size_t first = 0; first < shortest; ++first) {
    if (ways.listed[first].kind != Way::Kind::real) continue;
    std::set<Bans> seen;
    std::multimap<double, std::pair<SharedPlacement, Bans>> open;
    open.insert({ways.listed[first].cost, {ways.listed[first].placement, {}}});
    const std::size_t own = ways.listed.size();
    const auto is_listed = [&](const Placement& detour) {
      const auto is_same = [&](const Way& way) { return way.placement->replicas == detour.replicas; };
      return std::ranges::any_of(std::span(ways.listed).subspan(own), is_same);
    };
    while (!open.empty() && seen.size() < most) {
      const auto [placement, bans] = open.extract(open.begin()).mapped();
      for (const Ban& ban : tight_crossings(graph, *placement, tight)) {
        Bans more = bans;
        more.insert(ban);
        if (!seen.insert(more).second) continue;
        std::optional<Placement> detour = with_ban(planner_, *member.request, *placement, more, ban);
        const double cost = detour ? cost_of(member, *detour) : infinity;
        if (!detour || cost >= ways.rest) continue;
        const bool is_new = !is_listed(*detour);
        const SharedPlacement shared = std::make_shared<Placement>(std::move(*detour));
        if (is_new) ways.listed.push_back({Way::Kind::real, cost, shared});
        open.insert({cost, {shared, std::move(more)}});
      }
    }
    std::erase_if(open, [&](const auto& entry) { return tight_crossings(graph, *entry.second.first, tight).empty(); });
    if (!open.empty()) ways.listed.push_back({Way::Kind::any_paths, open.begin()->first, open.begin()->second.first});
  }
}

}  // namespace kumosim
