#include "model/router.hpp"

#include <algorithm>

namespace kumosim {
namespace {

/// Appends the way back over a packet fabric, given the cables there.
void append_cables_back(const Platform& platform, std::span<const ChannelId> cables, Route& back) {
  const Fabric& fabric = platform.fabrics[platform.links[Platform::link_of(cables[0])].from];
  const auto ends = [&](ChannelId channel) {
    return fabric.topology().cables()[platform.links[Platform::link_of(channel)].to];
  };
  // The channel of a half-duplex cable does not tell which way it was taken, but its neighbour on the route does.
  const auto outer_end = [&](ChannelId cable, ChannelId neighbour) {
    const auto [first, second] = ends(cable);
    return first == ends(neighbour).first || first == ends(neighbour).second ? second : first;
  };
  auto [sender, receiver] = ends(cables[0]);
  if (cables[0] % 2 == 1) std::swap(sender, receiver);
  if (cables.size() > 1) {
    sender = outer_end(cables[0], cables[1]);
    receiver = outer_end(cables.back(), cables[cables.size() - 2]);
  }
  for (const std::uint32_t arc : fabric.type->paths->usual(receiver, sender))
    back.push_back(platform.channel(fabric, arc));
}

/// Appends the listed route between two nodes, for either of which the gateway may stand. Returns whether there is one.
bool append_listed(const Platform& platform, NodeId from, NodeId to, Route& route) {
  const IdRange<NodeId> nodes = platform.sites[platform.listed_site].nodes;
  const auto place = [&](NodeId node) { return node.valid() ? node - nodes.first : nodes.count; };
  const auto channels = platform.tier_of(platform.listed_site).listed->route(place(from), place(to));
  if (!channels) return false;
  for (const std::uint32_t channel : *channels) route.emplace_back(2 * platform.listed_links.first + channel);
  return true;
}

}  // namespace

Route way_back(const Platform& platform, const Route& route) {
  const auto role_at = [&](std::uint32_t hop) { return platform.links[Platform::link_of(route[hop])].role; };
  const auto node_at = [&](std::uint32_t hop) {
    const bool is_nic = hop < route.size() && role_at(hop) == Link::Role::nic;
    return is_nic ? NodeId(platform.links[Platform::link_of(route[hop])].from) : NodeId();
  };
  Route back;
  for (std::uint32_t end = route.size(); end > 0;) {
    std::uint32_t first = end - 1;
    const Link::Role role = role_at(first);
    const bool has_own_way_back = role == Link::Role::cable || role == Link::Role::listed;
    while (has_own_way_back && first > 0 && role_at(first - 1) == role) --first;
    if (role == Link::Role::cable) {
      append_cables_back(platform, {&route[first], end - first}, back);
    } else if (role == Link::Role::listed) {
      append_listed(platform, node_at(end), first > 0 ? node_at(first - 1) : NodeId(), back);
    } else {
      back.push_back(platform.channel(Platform::link_of(route[first]), route[first] % 2 == 1));
    }
    end = first;
  }
  return back;
}

Router::Router(const Platform& platform, const Health& health, Reach reach)
    : platform_(platform),
      health_(health),
      anywhere_(reach == Reach::any || (reach == Reach::automatic && !platform.spec->links.empty())) {
  for (std::size_t site = 0; anywhere_ && site < platform.sites.size(); ++site) {
    if (platform.sites[site].devices.count > 0) equipped_.emplace_back(site);
  }
  if (platform.spec->links.empty()) return;
  std::vector<ShortestPaths::Arc> arcs;
  for (std::size_t id = 0; id < platform.links.size(); ++id) {
    const Link& link = platform.links[id];
    if (link.role > Link::Role::site_link) continue;
    const double length = link.type->latency + 1e-9;  // fewest hops among paths of equal latency
    arcs.push_back({link.from, link.to, platform.channel(LinkId(id), true), length});
    arcs.push_back({link.to, link.from, platform.channel(LinkId(id), false), length});
  }
  site_paths_ = std::make_unique<ShortestPaths>(
      platform.sites.size(), arcs, [&health](ChannelId channel) { return health.up(Platform::link_of(channel)); });
}

void Router::forget_stale_paths() const {
  if (health_version_ == health_.version()) return;
  health_version_ = health_.version();
  if (site_paths_) site_paths_->forget();
  damage_.clear();
  in_reach_.clear();
}

std::optional<Router::Reachable> Router::reach(SiteId from, SiteId to) const {
  Route route;
  if (!append_sites(from, to, route)) return {};
  Reachable found{to, route.size()};
  for (const ChannelId channel : route) found.latency += platform_.type_of(channel).latency;
  return found;
}

Router::Sites Router::sites_in_reach(SiteId source) const {
  constexpr std::size_t most_cached_sites = 8'000'000;
  if (anywhere_) {
    forget_stale_paths();
    if (in_reach_.size() * equipped_.size() > most_cached_sites) in_reach_.clear();
    const auto [entry, is_new] = in_reach_.try_emplace(source);
    Sites& known = entry->second;
    if (!is_new) return known;
    for (const SiteId site : equipped_) {
      if (const std::optional<Reachable> found = reach(source, site)) known.push_back(*found);
    }
    std::ranges::stable_sort(known, {}, &Reachable::hops);
    return known;
  }
  Sites sites;
  Reachable above{source, 0};
  while (true) {
    const Site& site = platform_.sites[above.site];
    if (site.devices.count > 0) sites.push_back(above);
    if (!site.parent.valid()) return sites;
    // Other links may lead there sooner.
    const double latency = site_paths_ ? 0 : platform_.links[site.uplink].type->latency;
    above = {site.parent, above.hops + 1, above.latency + latency};
  }
}

bool Router::append_link(LinkId link, bool forward, Route& route) const {
  if (link.valid()) route.push_back(platform_.channel(link, forward));
  return !link.valid() || health_.up(link);
}

bool Router::append_sites(SiteId from, SiteId to, Route& route) const {
  if (site_paths_) {
    forget_stale_paths();
    return site_paths_->append(from, to, route);
  }
  SmallVector<LinkId, 4> down;
  while (from != to) {
    const bool climb = platform_.sites[from].depth >= platform_.sites[to].depth;
    SiteId& lower = climb ? from : to;
    const Site& site = platform_.sites[lower];
    if (!site.parent.valid() || (climb && !append_link(site.uplink, true, route))) return false;
    if (!climb) down.push_back(site.uplink);
    lower = site.parent;
  }
  return std::all_of(down.rbegin(), down.rend(), [&](LinkId link) { return append_link(link, false, route); });
}

/// From the sender's switch to the receiver's. A listed network is such a switch, and has no way round a failure.
bool Router::append_middle(const Place& from, const Place& to, Route& route) const {
  const SiteId listed = platform_.listed_site;
  if (from.site != listed && to.site != listed) return append_sites(from.site, to.site, route);
  if (from.site == to.site) return append_listed(platform_, from.node, to.node, route) && health_.carries(route);
  if (from.site == listed && !append_listed(platform_, from.node, {}, route)) return false;
  if (!append_sites(from.site, to.site, route)) return false;
  return (to.site != listed || append_listed(platform_, {}, to.node, route)) && health_.carries(route);
}

Router::Damage& Router::damage_of(FabricId fabric) const {
  forget_stale_paths();
  Damage& damage = damage_[fabric];
  if (damage.cable_is_up.empty()) {
    for (const LinkId cable : platform_.fabrics[fabric].cables) damage.cable_is_up.push_back(health_.up(cable));
  }
  return damage;
}

const std::vector<std::vector<DeviceId>>& Router::islands(FabricId id) const {
  const Fabric& fabric = platform_.fabrics[id];
  Damage& damage = damage_of(id);
  if (!damage.islands.empty()) return damage.islands;
  std::vector<bool> is_found(fabric.boards.size());
  for (std::size_t first = 0; first < fabric.boards.size(); ++first) {
    if (is_found[first] || !health_.up(fabric.boards[first])) continue;
    const Topology::Distances distances = fabric.topology().distances_to(first, damage.cable_is_up);
    std::vector<DeviceId>& island = damage.islands.emplace_back();
    for (std::size_t board = first; board < fabric.boards.size(); ++board) {
      if (distances[board] == Topology::unreachable) continue;
      is_found[board] = true;
      island.push_back(fabric.boards[board]);
    }
  }
  std::ranges::stable_sort(damage.islands, std::greater(), &std::vector<DeviceId>::size);
  return damage.islands;
}

FabricPaths::Arcs Router::detour(RequestId request, const Device& from, const Device& to) const {
  const Fabric& fabric = platform_.fabrics[from.fabric];
  Damage& damage = damage_of(from.fabric);
  Topology::Distances& distances = damage.distances[to.board];
  if (distances.empty()) distances = fabric.topology().distances_to(to.board, damage.cable_is_up);
  return fabric.type->paths->detour(from.board, to.board, request, damage.cable_is_up, distances);
}

bool Router::append_fabric(RequestId request, const Device& from, const Device& to, Route& route) const {
  const Fabric& fabric = platform_.fabrics[from.fabric];
  FabricPaths::Arcs arcs = fabric.type->paths->usual(from.board, to.board, request);
  const auto is_up = [&](std::uint32_t arc) { return health_.up(fabric.cables.at(arc / 2)); };
  if (!std::ranges::all_of(arcs, is_up)) arcs = detour(request, from, to);
  for (const std::uint32_t arc : arcs) route.push_back(platform_.channel(fabric, arc));
  return !arcs.empty();
}

bool Router::append(RequestId request, const Place& from, const Place& to, Route& route) const {
  if (from == to) return true;
  if (!health_.up_or_none(from.node) || !health_.up_or_none(to.node)) return false;
  const Device* sender = from.device.valid() ? &platform_.devices[from.device] : nullptr;
  const Device* receiver = to.device.valid() ? &platform_.devices[to.device] : nullptr;
  if (sender != nullptr && receiver != nullptr && sender->fabric.valid() && sender->fabric == receiver->fabric &&
      !platform_.fabrics[sender->fabric].has_circuits()) {
    return append_fabric(request, *sender, *receiver, route);
  }
  if (sender != nullptr && !append_link(sender->bus, true, route)) return false;
  if (!from.node.valid() || from.node != to.node) {
    static const Node nowhere;
    const Node& out = from.node.valid() ? platform_.nodes[from.node] : nowhere;
    const Node& in = to.node.valid() ? platform_.nodes[to.node] : nowhere;
    const bool one_rack = out.rack == in.rack;
    if (!append_link(out.software, true, route) || !append_link(out.nic, true, route) ||
        !(one_rack || append_link(out.rack, true, route)) || !append_middle(from, to, route) ||
        !(one_rack || append_link(in.rack, false, route)) || !append_link(in.nic, false, route) ||
        !append_link(in.software, false, route)) {
      return false;
    }
  }
  return receiver == nullptr || append_link(receiver->bus, false, route);
}

DeviceId Router::gateway(const Place& host, DeviceId board, const Placement& placement) const {
  if (!host.node.valid() || host.device.valid() || !board.valid()) return {};
  const FabricId fabric = platform_.devices[board].fabric;
  if (!fabric.valid() || platform_.fabrics[fabric].has_circuits()) return {};
  for (const Replica& replica : placement.replicas) {
    for (const Binding& binding : replica.bindings) {
      if (!binding.device.valid()) continue;
      const Device& device = platform_.devices[binding.device];
      if (device.node == host.node && device.fabric == fabric) return binding.device;
    }
  }
  return {};
}

bool Router::append(RequestId request, const Ends& ends, const Placement& placement, Route& route) const {
  DeviceId via = gateway(ends.from, ends.to.device, placement);
  if (!via.valid()) via = gateway(ends.to, ends.from.device, placement);
  if (!via.valid()) return append(request, ends.from, ends.to, route);
  return append(request, ends.from, platform_.place_of(via), route) &&
         append(request, platform_.place_of(via), ends.to, route);
}

}  // namespace kumosim
