#include <algorithm>

#include "model/router.hpp"

namespace kumosim {

ShortestPaths& Router::paths_of(FabricId id) const {
  std::unique_ptr<ShortestPaths>& paths = fabric_paths_[id];
  if (paths) return *paths;
  const Fabric& fabric = platform_.fabrics[id];
  const Topology& topology = fabric.topology();
  std::vector<ShortestPaths::Arc> arcs;
  for (std::size_t arc = 0; arc < 2 * topology.cables().size(); ++arc)
    arcs.push_back({topology.tail(arc), topology.head(arc), platform_.channel(fabric, arc), 1});
  paths = std::make_unique<ShortestPaths>(topology.vertices(), arcs,
                                          [this](ChannelId channel) { return health_.up(Platform::link_of(channel)); });
  return *paths;
}

bool Router::may_go_round(ChannelId channel) const {
  const Link& link = platform_.links[Platform::link_of(channel)];
  if (link.role == Link::Role::cable) return !platform_.fabrics[link.from].has_circuits();
  return link.role <= Link::Role::site_link && site_paths_ != nullptr;
}

std::vector<Route> Router::routes_like(const Ends& ends, const Route& route, const IsOpen& is_open,
                                       std::size_t most) const {
  const auto is_replaced = [&](ChannelId channel) { return may_go_round(channel); };
  const auto first = std::find_if(route.begin(), route.end(), is_replaced);
  const auto last = std::find_if_not(first, route.end(), is_replaced);
  if (first == last) return {route};
  std::vector<Route> routes;
  const Link& link = platform_.links[Platform::link_of(*first)];
  if (link.role == Link::Role::cable) {
    // One end may be a host that enters the fabric at a board of its own.
    const FabricId fabric(link.from);
    const bool has_sender = ends.from.device.valid();
    const std::size_t known = platform_.devices[has_sender ? ends.from.device : ends.to.device].board;
    std::size_t other = known;
    for (auto cable = first; cable != last; ++cable) {
      const auto [one, two] =
          platform_.fabrics[fabric].topology().cables()[platform_.links[Platform::link_of(*cable)].to];
      other ^= one ^ two;  // the vertices between the ends come twice
    }
    routes = paths_of(fabric).shortest(has_sender ? known : other, has_sender ? other : known, is_open, most);
  } else {
    routes = site_paths_->shortest(ends.from.site, ends.to.site, is_open, most);
  }
  for (Route& other : routes) {
    other.insert(other.begin(), route.begin(), first);
    other.insert(other.end(), last, route.end());
  }
  return routes;
}

}  // namespace kumosim
