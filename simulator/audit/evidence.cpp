#include "audit/evidence.hpp"

#include <algorithm>
#include <cmath>

namespace kumosim::audit {

Breach::Breach(Law broken, double time, const std::string& what)
    : std::logic_error(fmt::format("the audit found law {} broken at {} s: {}", static_cast<int>(broken), time, what)),
      law(broken) {}

Evidence::Evidence(const Scenario& audited)
    : scenario(audited),
      platform(audited.platform),
      in_service(platform.resources.count()),
      unfinished(audited.workload.requests.size()),
      deployments(audited.workload.requests.size()) {}

bool Evidence::is_down(const Place& place) const {
  return std::ranges::any_of(failed, [&](const Part& part) {
    if (!part.is_place()) return false;
    if (part.place.device.valid()) return part.place.device == place.device;
    if (part.place.node.valid()) return part.place.node == place.node;
    return part.place.site == place.site;
  });
}

bool Evidence::is_down(LinkId id) const {
  if (failed.empty()) return false;
  if (std::ranges::count(failed, id, &Part::link) > 0) return true;
  const Link& link = platform.links[id];
  switch (link.role) {
    case Link::Role::uplink:
    case Link::Role::site_link:
      return is_down(Place{SiteId(link.from), {}, {}}) || is_down(Place{SiteId(link.to), {}, {}});
    case Link::Role::rack:
    case Link::Role::cell:
    case Link::Role::listed:
      return is_down(Place{site_of(platform, link), {}, {}});
    case Link::Role::software:
    case Link::Role::nic:
      return is_down(platform.place_of(NodeId(link.from)));
    case Link::Role::bus:
      return is_down(DeviceId(link.from));
    case Link::Role::cable:
      break;
  }
  const Fabric& fabric = platform.fabrics[link.from];
  const auto end_is_down = [&](std::uint32_t vertex) {
    if (vertex < fabric.boards.size()) return is_down(fabric.boards[vertex]);
    return is_down(Place{fabric.site, {}, {}}) ||
           std::ranges::count(failed, Part{{}, {}, FabricId(link.from), vertex}) > 0;
  };
  const auto [one, other] = fabric.topology().cables()[link.to];
  return end_is_down(one) || end_is_down(other);
}

bool Evidence::is_down(const Route& route) const {
  return std::ranges::any_of(route, [&](ChannelId channel) { return is_down(Platform::link_of(channel)); });
}

void Evidence::require_same(std::string_view what, double reported, double found, Law law, double slack) const {
  if (std::isnan(reported) && std::isnan(found)) return;
  const bool agree = std::abs(reported - found) <= 1e-7 * std::abs(found) + slack;
  require(agree, law, "{} is {}, but the events make it {}", what, reported, found);
}

}  // namespace kumosim::audit
