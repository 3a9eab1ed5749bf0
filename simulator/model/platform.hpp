#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/platform_spec.hpp"
#include "model/resource_ids.hpp"

namespace kumosim {

struct Site {
  TierId tier;
  SiteId parent;
  LinkId uplink;
  std::uint32_t depth = 0;
  IdRange<NodeId> nodes;
  IdRange<DeviceId> devices;
  IdRange<PoolId> pools;
  IdRange<FabricId> fabrics;
};

struct Node {
  const NodeType* type = nullptr;
  SiteId site;
  std::uint32_t number = 0;  ///< within its group
  IdRange<DeviceId> devices;
  LinkId software;
  LinkId nic;
  LinkId rack;
};

struct Device {
  std::uint32_t type = 0;  ///< in Platform::device_types
  SiteId site;
  NodeId node;
  PoolId pool;
  LinkId bus;
  FabricId fabric;
  std::uint32_t board = 0;  ///< its position in the fabric
};

/// The like devices of one site.
struct Pool {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  bool wired = false;  ///< they are reached over links of their own
};

struct Link {
  enum class Role : std::uint8_t { uplink, site_link, software, nic, rack, bus, cable, cell, listed };

  const LinkType* type = nullptr;
  Role role = Role::uplink;
  std::uint32_t from = 0;  ///< the site, node, device or fabric that owns it
  std::uint32_t to = 0;    ///< the other site, or the number of the rack, cable or listed link
  LinkId twin;             ///< the next parallel link, in a ring
  LinkId cell{};           ///< of a Wi-Fi station; its bandwidth stands for all of the air time
};

struct Fabric {
  const FabricType* type = nullptr;
  SiteId site;
  std::vector<DeviceId> boards;
  IdRange<LinkId> cables;
  std::size_t slots = 0;
  /// Slot masks: a word per lane for each arc, then for each board's injection port, then for its ejection port.
  IdRange<ResourceId> slot_words;

  [[nodiscard]] const Topology& topology() const { return *type->topology; }
  [[nodiscard]] bool has_circuits() const { return type->stdm.has_value(); }
  [[nodiscard]] double circuit_rate() const;
  [[nodiscard]] double circuit_latency(std::size_t hops) const;
};

/// Where data comes from or goes to: a site, a node in it, or a device in that.
struct Place {
  SiteId site;
  NodeId node;
  DeviceId device;

  bool operator==(const Place&) const = default;
};

/// How shared flows share links.
enum class Network : std::uint8_t { fair, tcp };

/// Every site, node, device and link of a platform.
struct Platform {
  /// Links to unknown sites are left out and added to `errors`. Throws InputError for bad fabrics, cycles of uplinks
  /// and platforms past the limits.
  static Platform build(PlatformSpec description, Diagnostics& errors);

  std::shared_ptr<const PlatformSpec> spec;
  std::vector<IdRange<SiteId>> tier_sites;
  std::map<std::string, TierId, std::less<>> tier_ids;
  std::vector<const DeviceType*> device_types;
  std::vector<Site> sites;
  std::vector<Node> nodes;
  std::vector<Device> devices;
  std::vector<Pool> pools;
  std::vector<DeviceId> pooled_devices;  ///< each site's devices, pool by pool
  std::vector<Link> links;
  std::vector<Fabric> fabrics;
  std::vector<std::shared_ptr<const LinkType>> implied_links;  ///< the types of software limits and of cells
  SiteId listed_site;                                          ///< the one that has a listed network, if any
  IdRange<LinkId> listed_links;
  ResourceIds resources;
  Network network = Network::fair;

  [[nodiscard]] const DeviceType& type_of(DeviceId device) const { return *device_types[devices[device].type]; }
  [[nodiscard]] const Tier& tier_of(SiteId site) const { return spec->tiers[sites[site].tier]; }
  [[nodiscard]] Place place_of(DeviceId device) const { return {devices[device].site, devices[device].node, device}; }
  [[nodiscard]] Place place_of(NodeId node) const { return {nodes[node].site, node, {}}; }
  [[nodiscard]] std::span<const DeviceId> devices_in(PoolId pool) const {
    return std::span(pooled_devices).subspan(pools[pool].first, pools[pool].count);
  }
  [[nodiscard]] std::span<const DeviceId> devices_in(SiteId site) const {
    return std::span(pooled_devices).subspan(sites[site].devices.first, sites[site].devices.count);
  }
  /// The group of nodes that its devices are in. Each site of a tier has the same groups.
  [[nodiscard]] const NodeType* group_of(PoolId pool) const { return nodes[devices[devices_in(pool)[0]].node].type; }

  /// The links between a device and its site's switch. Those that it lacks are not valid.
  [[nodiscard]] std::array<LinkId, 4> links_to(DeviceId device) const {
    const Node& node = nodes[devices[device].node];
    return {devices[device].bus, node.software, node.nic, node.rack};
  }

  /// A channel is one direction of a link; a half-duplex link has one for both. Forward leads away from the owner.
  [[nodiscard]] ChannelId channel(LinkId link, bool forward) const {
    return ChannelId(2 * link + (forward || links[link].type->half_duplex ? 0 : 1));
  }
  [[nodiscard]] ChannelId channel(const Fabric& fabric, std::size_t arc) const {
    return channel(fabric.cables.at(arc / 2), arc % 2 == 0);
  }
  /// The channels by which a link between sites, and all that are parallel to it, lead away from one of the two.
  [[nodiscard]] std::vector<ChannelId> twins_from(SiteId sender, LinkId link) const;
  /// Of a link between sites.
  [[nodiscard]] SiteId other_end(LinkId link, SiteId site) const {
    return SiteId(links[link].from == site ? links[link].to : links[link].from);
  }
  static LinkId link_of(ChannelId channel) { return LinkId(channel / 2); }
  [[nodiscard]] const LinkType& type_of(ChannelId channel) const { return *links[link_of(channel)].type; }
  /// Not valid unless the channel is a Wi-Fi station's.
  [[nodiscard]] ChannelId cell_of(ChannelId station) const {
    const LinkId cell = links[link_of(station)].cell;
    return cell.valid() ? channel(cell, true) : ChannelId();
  }
  /// What its transfers share: itself, or the cell of a station.
  [[nodiscard]] ChannelId medium_of(ChannelId channel) const {
    const ChannelId cell = cell_of(channel);
    return cell.valid() ? cell : channel;
  }
  /// What a byte of a station takes of its cell's bandwidth.
  [[nodiscard]] double air_cost(ChannelId station) const {
    return type_of(cell_of(station)).rate() / type_of(station).rate();
  }
  [[nodiscard]] bool is_cell(ChannelId channel) const { return links[link_of(channel)].role == Link::Role::cell; }
  /// Whether transfers divide its bandwidth byte for byte.
  [[nodiscard]] bool is_wire(ChannelId channel) const {
    const LinkType& type = type_of(channel);
    return type.cell.empty() && !type.fat_pipe && type.rate() != infinity;
  }
  /// Whether the weights of transfers set their rates on it. On a fat pipe under TCP only the heaviest get all of it.
  [[nodiscard]] bool is_weighed(ChannelId channel) const {
    const LinkType& type = type_of(channel);
    return is_wire(channel) || (network == Network::tcp && type.fat_pipe && type.rate() != infinity);
  }

  /// The STDM fabric on which data between two devices needs a circuit, if any.
  [[nodiscard]] const Fabric* circuit_fabric(DeviceId from, DeviceId to) const {
    if (!from.valid() || !to.valid() || from == to) return nullptr;
    const FabricId id = devices[from].fabric;
    return id.valid() && id == devices[to].fabric && fabrics[id].has_circuits() ? &fabrics[id] : nullptr;
  }
};

}  // namespace kumosim
