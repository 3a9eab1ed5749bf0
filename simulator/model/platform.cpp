#include "model/platform.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "model/names.hpp"

namespace kumosim {
namespace {

std::uint32_t count_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

void check_size(const PlatformSpec& spec) {
  double sites = 0;
  double nodes = 0;
  double devices = 0;
  double cables = 0;
  for (const Tier& tier : spec.tiers) {
    const auto count = static_cast<double>(tier.count);
    sites += count;
    for (const NodeType& node : tier.nodes) {
      nodes += count * static_cast<double>(node.count);
      for (const DeviceType& device : node.devices) devices += count * static_cast<double>(node.count * device.count);
    }
    for (const FabricType& fabric : tier.fabrics)
      cables += count * static_cast<double>(fabric.topology->cables().size());
    const auto check = [&](double total, std::size_t limit, const char* what) {
      if (total <= static_cast<double>(limit)) return;
      throw InputError(tier.name.where, fmt::format("the platform has more than the limit of {} {}", limit, what));
    };
    check(sites, limits::sites, "sites");
    check(nodes, limits::devices, "nodes");
    check(devices, limits::devices, "devices");
    check(cables, limits::cables, "cables");
  }
}

class Builder {
public:
  Builder(Platform& platform, Diagnostics& errors) : platform_(platform), spec_(*platform.spec), errors_(errors) {}

  void build() {
    for (const Tier& tier : spec_.tiers) add_tier(tier);
    for (std::size_t tier = 0; tier < spec_.tiers.size(); ++tier) {
      errors_.attempt(spec_.tiers[tier].parent.where, [&] { add_uplinks(tier); });
    }
    for (const SiteLink& link : spec_.links) errors_.attempt(link.from.where, [&] { add_site_link(link); });
    set_depths();
    add_cells();
    platform_.resources = {platform_.devices.size(), 2 * platform_.links.size()};
    for (Fabric& fabric : platform_.fabrics) {
      if (!fabric.type->stdm) continue;
      const std::size_t words = 2 * (fabric.cables.count + fabric.boards.size()) * fabric.type->stdm->lanes;
      fabric.slot_words = platform_.resources.add_slot_words(words);
    }
  }

private:
  LinkId add_link(const LinkType* type, Link::Role role, std::size_t from, std::size_t to = 0) {
    if (type == nullptr) return {};
    platform_.links.push_back({type, role, static_cast<std::uint32_t>(from), static_cast<std::uint32_t>(to), {}});
    return LinkId(platform_.links.size() - 1);
  }

  void add_tier(const Tier& tier) {
    const TierId id(platform_.tier_sites.size());
    platform_.tier_ids.emplace(tier.name.text, id);
    platform_.tier_sites.push_back({count_of(platform_.sites), static_cast<std::uint32_t>(tier.count)});
    const std::uint32_t first_type = count_of(platform_.device_types);
    std::vector<const LinkType*> software;
    for (const NodeType& node : tier.nodes) {
      for (const DeviceType& device : node.devices) platform_.device_types.push_back(&device);
      software.push_back(nullptr);
      if (node.software_limit == infinity) continue;
      LinkType limit;
      limit.bandwidth = node.software_limit;
      software.back() = platform_.implied_links.emplace_back(std::make_shared<LinkType>(limit)).get();
    }
    for (std::size_t i = 0; i < tier.count; ++i) {
      const SiteId site(platform_.sites.size());
      platform_.sites.push_back({id,
                                 {},
                                 {},
                                 0,
                                 {count_of(platform_.nodes)},
                                 {count_of(platform_.devices)},
                                 {count_of(platform_.pools)},
                                 {count_of(platform_.fabrics)}});
      std::uint32_t type = first_type;
      for (std::size_t group = 0; group < tier.nodes.size(); ++group) {
        add_nodes(site, tier.nodes[group], type, software[group]);
        type += count_of(tier.nodes[group].devices);
      }
      for (const FabricType& fabric : tier.fabrics) add_fabric(site, fabric);
      if (tier.listed) add_listed_links(site, *tier.listed);
    }
  }

  void add_listed_links(SiteId site, const ListedNetwork& network) {
    platform_.listed_site = site;
    platform_.listed_links = {count_of(platform_.links), count_of(network.links)};
    for (std::size_t link = 0; link < network.links.size(); ++link)
      add_link(&network.links[link].type, Link::Role::listed, site, link);
  }

  void add_nodes(SiteId site_id, const NodeType& type, std::uint32_t first_type, const LinkType* software) {
    if (type.count == 0) return;
    Site& site = platform_.sites[site_id];
    const std::size_t first_pool = platform_.pools.size();
    for (const DeviceType& device : type.devices) {
      const bool wired = type.nic || device.bus || software != nullptr || type.rack_size > 0;
      platform_.pools.push_back({count_of(platform_.pooled_devices), 0, wired});
      platform_.pooled_devices.resize(platform_.pooled_devices.size() + type.count * device.count);
      ++site.pools.count;
    }
    LinkId rack;
    for (std::uint32_t number = 0; number < type.count; ++number) {
      const NodeId id(platform_.nodes.size());
      if (type.rack_size > 0 && number % type.rack_size == 0)
        rack = add_link(&type.rack_uplink, Link::Role::rack, id, number / type.rack_size);
      Node node{&type,
                site_id,
                number,
                {count_of(platform_.devices)},
                add_link(software, Link::Role::software, id),
                add_link(type.nic ? &*type.nic : nullptr, Link::Role::nic, id),
                rack};
      for (std::uint32_t kind = 0; kind < type.devices.size(); ++kind) {
        const DeviceType& device_type = type.devices[kind];
        for (std::size_t copy = 0; copy < device_type.count; ++copy, ++node.devices.count) {
          const DeviceId device(platform_.devices.size());
          Pool& pool = platform_.pools[first_pool + kind];
          platform_.pooled_devices[pool.first + pool.count++] = device;
          const LinkId bus = add_link(device_type.bus ? &*device_type.bus : nullptr, Link::Role::bus, device);
          platform_.devices.push_back({first_type + kind, site_id, id, PoolId(first_pool + kind), bus, {}, 0});
        }
      }
      ++site.nodes.count;
      site.devices.count += node.devices.count;
      platform_.nodes.push_back(node);
    }
  }

  void add_fabric(SiteId site, const FabricType& type) {
    const FabricId id(platform_.fabrics.size());
    Fabric fabric{&type, site, {}, {count_of(platform_.links), count_of(type.topology->cables())}, 0, {}};
    if (type.stdm) fabric.slots = type.stdm->slots > 0 ? type.stdm->slots : type.stdm->max_slots;
    for (const Name& member : type.members) {
      for (const DeviceId device : select_devices(platform_, site, member)) {
        Device& board = platform_.devices[device];
        if (board.fabric.valid())
          throw InputError(member.where, name_of(platform_, device) + " is on a fabric already");
        board.fabric = id;
        board.board = count_of(fabric.boards);
        fabric.boards.push_back(device);
      }
    }
    if (fabric.boards.size() != type.topology->boards()) {
      throw InputError(type.name.where,
                       fmt::format("fabric {} has {} positions but its members are {} devices",
                                   in_quotes(type.name.text), type.topology->boards(), fabric.boards.size()));
    }
    for (std::size_t cable = 0; cable < fabric.cables.count; ++cable)
      add_link(&type.cable, Link::Role::cable, id, cable);
    platform_.fabrics.push_back(std::move(fabric));
    ++platform_.sites[site].fabrics.count;
  }

  void add_uplinks(std::size_t index) {
    const Tier& tier = spec_.tiers[index];
    if (tier.parent.empty() || tier.count == 0) return;
    const IdRange<SiteId> parents = select_sites(platform_, tier.parent.text);
    if (parents.count == 0) throw ValueError(in_quotes(tier.parent.text) + " has no sites to link to");
    for (std::size_t i = 0; i < tier.count; ++i) {
      const SiteId id = platform_.tier_sites[index].at(i);
      Site& site = platform_.sites[id];
      site.parent = parents.at(i * parents.count / tier.count);
      site.uplink = add_link(&tier.uplink, Link::Role::uplink, id, site.parent);
    }
  }

  void add_site_link(const SiteLink& link) {
    const IdRange<SiteId> from = select_sites(platform_, link.from.text);
    IdRange<SiteId> to;
    if (!errors_.attempt(link.to.where, [&] { to = select_sites(platform_, link.to.text); })) return;
    if (std::size_t{from.count} * to.count + platform_.links.size() > limits::cables + limits::sites) {
      throw ValueError(fmt::format("the platform has more than the limit of {} links", limits::cables));
    }
    if (from.count == 1 && to.count == 1 && from.first == to.first)
      throw ValueError("a link must join two different sites");
    for (const SiteId a : from) {
      for (const SiteId b : to) {
        if (a == b || (from.first == to.first && from.count == to.count && a > b)) continue;
        const LinkId id = add_link(&link.type, Link::Role::site_link, a, b);
        const auto [first, is_new] = parallel_.try_emplace(std::minmax<std::size_t>({a, b}), id);
        if (is_new) continue;
        LinkId& next = platform_.links[first->second].twin;
        platform_.links[id].twin = next.valid() ? next : first->second;
        next = id;
      }
    }
  }

  /// The stations that give one name at one site share a cell.
  void add_cells() {
    std::map<std::pair<std::size_t, std::string_view>, std::pair<LinkId, LinkType*>> cells;
    for (std::size_t id = 0, count = platform_.links.size(); id < count; ++id) {
      const Link station = platform_.links[id];
      if (station.type->cell.empty()) continue;
      const SiteId site = station.role == Link::Role::uplink ? SiteId(station.to) : site_of(platform_, station);
      auto& [cell, air] = cells[{site, station.type->cell}];
      if (!cell.valid()) {
        const auto type = std::make_shared<LinkType>();
        type->bandwidth = 0;
        type->half_duplex = true;
        type->cell = station.type->cell;
        air = type.get();
        platform_.implied_links.push_back(type);
        cell = add_link(air, Link::Role::cell, site);
      }
      air->bandwidth = std::max(air->bandwidth, station.type->rate());
      platform_.links[id].cell = cell;
    }
    if (!cells.empty()) check_stations();
  }

  /// In SimGrid's model, only the first and the last hop of a route can be through the air.
  void check_stations() {
    for (const Link& link : platform_.links) {
      const bool is_station = link.cell.valid();
      if (link.role == Link::Role::site_link) refuse_if_station(SiteId(link.from), "links to other sites");
      if (link.role <= Link::Role::site_link) refuse_if_station(SiteId(link.to), "links from other sites");
      if (link.role == Link::Role::nic && is_station) refuse_if_station(site_of(platform_, link), "Wi-Fi of its own");
    }
  }

  void refuse_if_station(SiteId site, const char* what) const {
    const Tier& tier = platform_.tier_of(site);
    if (tier.uplink.cell.empty()) return;
    throw InputError(tier.parent.where, fmt::format("{} is a Wi-Fi station, and so cannot have {}",
                                                    in_quotes(name_of(platform_, site)), what));
  }

  void set_depths() {
    for (Site& site : platform_.sites) {
      for (SiteId above = site.parent; above.valid(); above = platform_.sites[above].parent) {
        if (++site.depth <= spec_.tiers.size()) continue;
        const Tier& tier = platform_.tier_of(above);
        throw InputError(tier.parent.where,
                         fmt::format("the uplinks form a cycle through {}", in_quotes(tier.name.text)));
      }
    }
  }

  Platform& platform_;
  const PlatformSpec& spec_;
  Diagnostics& errors_;
  std::map<std::pair<std::size_t, std::size_t>, LinkId> parallel_;
};

}  // namespace

Platform Platform::build(PlatformSpec description, Diagnostics& errors) {
  check_size(description);
  Platform platform;
  platform.spec = std::make_shared<const PlatformSpec>(std::move(description));
  Builder(platform, errors).build();
  return platform;
}

std::vector<ChannelId> Platform::twins_from(SiteId sender, LinkId link) const {
  std::vector<ChannelId> channels;
  LinkId twin = link;
  do {
    channels.push_back(channel(twin, links[twin].from == sender));
    twin = links[twin].twin;
  } while (twin.valid() && twin != link);
  std::ranges::sort(channels);
  return channels;
}

double Fabric::circuit_rate() const {
  return type->cable.rate() * type->stdm.value().payload / static_cast<double>(slots);
}

double Fabric::circuit_latency(std::size_t hops) const {
  // A word keeps its slot, so it waits a whole frame in each switch that it passes.
  const double frame = static_cast<double>(slots) * type->stdm.value().word / type->cable.rate();
  return static_cast<double>(hops + 1) * frame + static_cast<double>(hops) * type->cable.latency;
}

}  // namespace kumosim
