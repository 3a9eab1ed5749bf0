#include "model/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"

namespace kumosim {
namespace {

std::string numbered(const std::string& group, std::size_t number, bool shown) {
  return shown ? group + '-' + std::to_string(number) : group;
}

/// Splits "gpu-server-12" into its group and number.
std::optional<std::pair<std::string_view, std::size_t>> split_number(std::string_view name) {
  const std::size_t dash = name.rfind('-');
  if (dash == std::string_view::npos) return {};
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(name.data() + dash + 1, name.data() + name.size(), number);
  if (error != std::errc{} || end != name.data() + name.size()) return {};
  return std::pair(name.substr(0, dash), number);
}

bool matches(std::string_view name, std::string_view group, std::size_t number) {
  return name == group || split_number(name) == std::pair(group, number);
}

std::size_t number_in_node(const Platform& platform, DeviceId device) {
  std::size_t number = 0;
  for (std::size_t other = platform.nodes[platform.devices[device].node].devices.first; other < device; ++other) {
    number += platform.type_of(DeviceId(other)).kind == platform.type_of(device).kind ? 1 : 0;
  }
  return number;
}

/// Looks for the children of a part that have a name, and remembers the names that it saw.
struct Search {
  const Platform& platform;
  std::string_view name;
  std::vector<Part> found;
  std::vector<std::string> seen;

  void offer(const std::string& group, std::size_t number, const Part& part) {
    if (matches(name, group, number)) found.push_back(part);
    if (found.empty() && seen.size() < 1000) seen.push_back(numbered(group, number, number > 0));
  }
  void offer(const std::string& role, LinkId link) {
    if (link.valid()) offer(role, 0, {{}, link});
  }

  void offer_exactly(const std::string& own, const Part& part) {
    if (name == own) found.push_back(part);
    if (found.empty() && seen.size() < 1000) seen.push_back(own);
  }
  void offer(NodeId id) {
    const Node& node = platform.nodes[id];
    const Part part{platform.place_of(id), {}};
    if (node.type->own_names.empty()) return offer(node.type->name.text, node.number, part);
    offer_exactly(name == node.type->name.text ? node.type->name.text : node.type->own_names[node.number], part);
  }

  void offer_switches(FabricId fabric) {
    const Topology& topology = platform.fabrics[fabric].topology();
    for (auto vertex = static_cast<std::uint32_t>(topology.boards()); vertex < topology.vertices(); ++vertex)
      offer("switch", vertex, {{}, {}, fabric, vertex});
  }

  void below(const Part& parent) {
    const Place& place = parent.place;
    if (parent.fabric.valid()) return;
    if (parent.link.valid()) {
      const Link& link = platform.links[parent.link];
      if (link.role != Link::Role::cable) return;
      const auto [a, b] = platform.fabrics[link.from].topology().cables()[link.to];
      if (name == fmt::format("{}-{}", b, a)) found.push_back(parent);
      offer(fmt::format("{}-{}", a, b), parent.link);
      if (link.to == 0) offer_switches(FabricId(link.from));  // once for the whole fabric
    } else if (place.device.valid()) {
      offer("bus", platform.devices[place.device].bus);
    } else if (place.node.valid()) {
      const Node& node = platform.nodes[place.node];
      for (const DeviceId id : node.devices)
        offer(platform.type_of(id).kind, number_in_node(platform, id), {platform.place_of(id), {}});
      offer("nic", node.nic);
      offer("rack", node.rack);
    } else {
      const Site& site = platform.sites[place.site];
      for (const NodeId id : site.nodes) offer(id);
      for (std::size_t link = 0; place.site == platform.listed_site && link < platform.listed_links.count; ++link)
        offer_exactly(platform.tier_of(place.site).listed->links[link].name, {{}, platform.listed_links.at(link)});
      for (const FabricId id : site.fabrics) {
        for (const LinkId cable : platform.fabrics[id].cables) offer(platform.fabrics[id].type->name.text, cable);
      }
      offer("uplink", site.uplink);
    }
  }
};

std::vector<Part> descend(const Platform& platform, std::vector<Part> parts, std::span<const std::string> path) {
  for (const std::string& name : path) {
    Search search{platform, name, {}, {}};
    for (const Part& part : parts) search.below(part);
    if (search.found.empty() && !parts.empty()) {
      std::ranges::sort(search.seen);
      search.seen.erase(std::unique(search.seen.begin(), search.seen.end()), search.seen.end());
      throw ValueError(unknown_name("part", name, search.seen));
    }
    parts = std::move(search.found);
  }
  return parts;
}

}  // namespace

std::string_view role_name(const Link& link) {
  constexpr std::array<std::string_view, 9> names{"uplink", "link",  "software", "nic", "rack",
                                                  "bus",    "cable", "wifi",     "link"};
  return names.at(static_cast<std::size_t>(link.role));
}

SiteId site_of(const Platform& platform, const Link& link) {
  if (link.role <= Link::Role::site_link || link.role >= Link::Role::cell) return SiteId(link.from);
  if (link.role == Link::Role::cable) return platform.fabrics[link.from].site;
  return link.role == Link::Role::bus ? platform.devices[link.from].site : platform.nodes[link.from].site;
}

std::string name_of(const Platform& platform, SiteId site) {
  const Tier& tier = platform.tier_of(site);
  return numbered(tier.name.text, site - platform.tier_sites[platform.sites[site].tier].first, tier.numbered);
}

std::string name_of(const Platform& platform, NodeId id) {
  const Node& node = platform.nodes[id];
  if (!node.type->own_names.empty()) return name_of(platform, node.site) + '/' + node.type->own_names[node.number];
  return name_of(platform, node.site) + '/' + numbered(node.type->name.text, node.number, node.type->numbered);
}

std::string name_of(const Platform& platform, DeviceId device) {
  return name_of(platform, platform.devices[device].node) + '/' +
         numbered(platform.type_of(device).kind, number_in_node(platform, device), true);
}

std::string name_of(const Platform& platform, FabricId fabric) {
  return name_of(platform, platform.fabrics[fabric].site) + '/' + platform.fabrics[fabric].type->name.text;
}

std::string name_of(const Platform& platform, LinkId id) {
  const Link& link = platform.links[id];
  switch (link.role) {
    case Link::Role::uplink:
      return name_of(platform, SiteId(link.from)) + "/uplink";
    case Link::Role::site_link:
      return name_of(platform, SiteId(link.from)) + "--" + name_of(platform, SiteId(link.to));
    case Link::Role::software:
      return name_of(platform, NodeId(link.from)) + "/software";
    case Link::Role::nic:
      return name_of(platform, NodeId(link.from)) + "/nic";
    case Link::Role::rack:
      return name_of(platform, NodeId(link.from)) + "/rack";
    case Link::Role::bus:
      return name_of(platform, DeviceId(link.from)) + "/bus";
    case Link::Role::cell:
      return name_of(platform, SiteId(link.from)) + '/' + link.type->cell;
    case Link::Role::listed:
      return name_of(platform, SiteId(link.from)) + '/' +
             platform.tier_of(SiteId(link.from)).listed->links[link.to].name;
    case Link::Role::cable:
      break;
  }
  const auto [a, b] = platform.fabrics[link.from].topology().cables()[link.to];
  return fmt::format("{}/{}-{}", name_of(platform, FabricId(link.from)), a, b);
}

std::string name_of(const Platform& platform, const Place& place) {
  if (place.device.valid()) return name_of(platform, place.device);
  return place.node.valid() ? name_of(platform, place.node) : name_of(platform, place.site);
}

std::string name_of(const Platform& platform, const Part& part) {
  if (part.fabric.valid()) return fmt::format("{}/switch-{}", name_of(platform, part.fabric), part.vertex);
  return part.link.valid() ? name_of(platform, part.link) : name_of(platform, part.place);
}

IdRange<SiteId> select_sites(const Platform& platform, std::string_view name) {
  if (const auto tier = platform.tier_ids.find(name); tier != platform.tier_ids.end())
    return platform.tier_sites[tier->second];
  const auto [group, number] = split_number(name).value_or(std::pair(name, 0));
  if (const auto tier = platform.tier_ids.find(group); tier != platform.tier_ids.end()) {
    const IdRange<SiteId> sites = platform.tier_sites[tier->second];
    if (number < sites.count) return {sites.first + static_cast<std::uint32_t>(number), 1};
    if (sites.count > 0)
      throw ValueError(
          fmt::format("unknown site {}; the last of its group is \"{}-{}\"", in_quotes(name), group, sites.count - 1));
  }
  for (const auto& [written, tier] : platform.tier_ids) {
    for (const std::string_view part : {name, group}) {
      if (!platform.tier_ids.contains(part) && lower_case(written) == lower_case(part))
        return select_sites(platform, written + std::string(name.substr(part.size())));
    }
  }
  std::vector<std::string> known;
  for (const Tier& tier : platform.spec->tiers)
    known.push_back(numbered(tier.name.text, number, group != name && number < tier.count));
  throw ValueError(unknown_name("site", name, known));
}

std::vector<Part> select_parts(const Platform& platform, std::string_view path) {
  std::vector<Part> parts;
  if (path.find("--") != std::string_view::npos) {
    for (std::size_t link = 0; link < platform.links.size(); ++link) {
      const Link& joined = platform.links[link];
      if (joined.role != Link::Role::site_link) continue;
      const std::string reversed = name_of(platform, SiteId(joined.to)) + "--" + name_of(platform, SiteId(joined.from));
      if (path == name_of(platform, LinkId(link)) || path == reversed) parts.push_back({{}, LinkId(link)});
    }
    if (!parts.empty()) return parts;
  }
  const std::vector<std::string> names = split(path, '/');
  for (const SiteId site : select_sites(platform, names[0])) parts.push_back({{site, {}, {}}, {}});
  return descend(platform, std::move(parts), std::span(names).subspan(1));
}

std::vector<Place> select_places(const Platform& platform, std::string_view path) {
  std::vector<Place> places;
  for (const Part& part : select_parts(platform, path)) {
    if (!part.is_place() || part.place.device.valid()) throw ValueError(in_quotes(path) + " is not a site or a node");
    places.push_back(part.place);
  }
  if (places.empty()) throw ValueError(in_quotes(path) + " has no sites");
  return places;
}

Place find_place(const Platform& platform, std::string_view path) {
  if (path.find('/') == std::string_view::npos) {
    const IdRange<SiteId> sites = select_sites(platform, path);
    if (sites.count == 1) return {sites.at(0), {}, {}};
  }
  const std::vector<Place> places = select_places(platform, path);
  if (places.size() == 1) return places[0];
  throw ValueError(fmt::format("{} names {} places; choose one, as {}", in_quotes(path), places.size(),
                               in_quotes(name_of(platform, places[0]))));
}

std::vector<DeviceId> select_devices(const Platform& platform, SiteId site, const Name& path) {
  std::vector<DeviceId> devices;
  try {
    for (const Part& part : descend(platform, {{{site, {}, {}}, {}}}, split(path.text, '/'))) {
      if (!part.is_place()) throw ValueError(in_quotes(path.text) + " is a link or a switch, not a device");
      for (const DeviceId id : platform.nodes[part.place.node].devices) {
        if (!part.place.device.valid() || part.place.device == id) devices.push_back(id);
      }
    }
  } catch (const ValueError& failure) {
    throw InputError(path.where, failure.what());
  }
  return devices;
}

}  // namespace kumosim
