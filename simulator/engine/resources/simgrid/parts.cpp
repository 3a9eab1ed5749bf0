#include "engine/resources/simgrid/parts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/tcp.hpp"

namespace kumosim {
namespace {

/// What a channel leaves (or else enters) of the sites, nodes, devices and switches.
std::string name_of_end(const Platform& platform, ChannelId channel, bool is_sender) {
  const Link& link = platform.links[Platform::link_of(channel)];
  const bool is_owner = is_sender == (channel % 2 == 0);
  switch (link.role) {
    case Link::Role::uplink:
    case Link::Role::site_link:
      return name_of(platform, SiteId(is_owner ? link.from : link.to));
    case Link::Role::software:
    case Link::Role::nic:
      return name_of(platform, NodeId(link.from));
    case Link::Role::bus:
      return name_of(platform, DeviceId(link.from));
    case Link::Role::cable: {
      const Fabric& fabric = platform.fabrics[link.from];
      const auto [first, second] = fabric.topology().cables()[link.to];
      const std::uint32_t vertex = is_owner ? first : second;
      if (fabric.topology().is_board(vertex)) return name_of(platform, fabric.boards[vertex]);
      return name_of(platform, Part{{}, {}, FabricId(link.from), vertex});
    }
    default:
      return name_of(platform, site_of(platform, link));
  }
}

}  // namespace

SimGridParts::SimGridParts(const Platform& platform, const Links& links)
    : platform_(platform), links_(links), world_(SimGridWorld::get()) {}

/// Parallel links have one name, so their numbers are added.
std::string SimGridParts::name_of(ChannelId channel) const {
  const LinkId link = Platform::link_of(channel);
  const char* direction = channel % 2 == 0 ? "_UP" : "_DOWN";
  return fmt::format("{}#{}{}", kumosim::name_of(platform_, link), std::size_t{link},
                     platform_.links[link].type->half_duplex ? "" : direction);
}

SimGridParts::Channel& SimGridParts::channel(ChannelId id) {
  Channel& channel = channels_[id];
  if (channel.sender != nullptr) return channel;
  channel.sender = world_.host(name_of_end(platform_, id, true));
  channel.receiver = world_.host(name_of_end(platform_, id, false));
  return channel;
}

SimGridParts::Link* SimGridParts::shared_link(ChannelId id) {
  Link*& link = channel(id).link;
  if (link == nullptr) link = platform_.type_of(id).fat_pipe ? world_.fat_pipe(name_of(id)) : world_.link(name_of(id));
  const double bandwidth = links_.unreserved(id) / bytes_a_unit;
  if (link->get_bandwidth() != bandwidth) link->set_bandwidth(bandwidth);
  return link;
}

const SimGridWorld::Way& SimGridParts::way(std::span<const ChannelId> there, std::span<const ChannelId> back) {
  way_.there.clear();
  way_.back.clear();
  way_.sender = channel(there.front()).sender;
  way_.receiver = channel(there.back()).receiver;
  for (const ChannelId id : there) {
    if (platform_.is_weighed(id)) way_.there.push_back(shared_link(id));
  }
  for (const ChannelId id : back) {
    if (links_.unreserved(id) > 0) way_.back.push_back(shared_link(id));
  }
  usage_ = {way_.back.empty() ? 1 : tcp::acknowledgements,
            std::max(1.0, static_cast<double>(way_.there.size() + way_.back.size()))};
  bool is_first = true;
  for (const ChannelId id : there) {
    if (!platform_.cell_of(id).valid()) continue;
    add_station(id, is_first);
    is_first = false;
  }
  return way_;
}

/// SimGrid looks for a cell at either end of a route, and for the station's rate at the host there.
void SimGridParts::add_station(ChannelId station, bool is_first) {
  if (cells_.empty()) find_rates_of_cells();
  const ChannelId id = platform_.cell_of(station);
  Cell& cell = cells_.at(id);
  const double air_time = links_.unreserved(id) / links_.rate(id);
  if (air_time != cell.air_time) {
    std::vector<double> rates = cell.rates;
    for (double& rate : rates) rate *= air_time / bytes_a_unit;
    cell.link = world_.cell(kumosim::name_of(platform_, Platform::link_of(id)), rates);
    cell.air_time = air_time;
  }
  Host* host = channel(station).sender;
  const double rate = links_.rate(station);
  cell.link->set_host_wifi_rate(host,
                                static_cast<int>(std::ranges::lower_bound(cell.rates, rate) - cell.rates.begin()));
  way_.there.insert(is_first ? way_.there.begin() : way_.there.end(), cell.link);
  (is_first ? way_.sender : way_.receiver) = host;
  const double of_air = bytes_a_unit / (rate * air_time);
  usage_.least = std::min(usage_.least, of_air);
  usage_.most += 2 * of_air;
}

void SimGridParts::find_rates_of_cells() {
  std::set<std::pair<std::size_t, const LinkType*>> stations;
  for (std::size_t link = 0; link < platform_.links.size(); ++link) {
    const ChannelId cell = platform_.cell_of(ChannelId(2 * link));
    if (cell.valid()) stations.emplace(cell, platform_.links[link].type);
  }
  for (const auto& [cell, type] : stations) {
    std::vector<double>& rates = cells_[cell].rates;
    rates.push_back(type->rate());
    for (const LinkChange& change : type->trace) {
      if (change.bandwidth > 0) rates.push_back(change.bandwidth * type->efficiency);
    }
  }
  for (auto& [id, cell] : cells_) {
    std::ranges::sort(cell.rates);
    cell.rates.erase(std::unique(cell.rates.begin(), cell.rates.end()), cell.rates.end());
  }
}

const SimGridWorld::Way& SimGridParts::private_way(ChannelId id, const char* kind, double rate) {
  Channel& own = channel(id);
  if (own.spares.idle.empty()) {
    own.spares.idle.push_back(world_.link(fmt::format("{}/{}-{}", name_of(id), kind, own.spares.made)));
    ++own.spares.made;
  }
  Link* link = own.spares.idle.back();
  own.spares.idle.pop_back();
  link->set_bandwidth(rate / bytes_a_unit);
  way_ = {own.sender, own.receiver, {link}, {}};
  usage_ = {};
  return way_;
}

SimGridParts::Host* SimGridParts::host_of(DeviceId device) {
  Host*& host = devices_[device];
  if (host == nullptr) host = world_.host(kumosim::name_of(platform_, device));
  return host;
}

SimGridParts::Host* SimGridParts::host_of(DeviceId device, const void* seat) {
  Tenant& tenant = tenants_[seat];
  ++tenant.runs;
  if (tenant.host != nullptr) return tenant.host;
  Spares<Host>& spares = reservations_[device];
  if (spares.idle.empty()) {
    spares.idle.push_back(world_.host(fmt::format("{}/reserved-{}", kumosim::name_of(platform_, device), spares.made)));
    ++spares.made;
  }
  tenant.host = spares.idle.back();
  spares.idle.pop_back();
  return tenant.host;
}

void SimGridParts::give_back(DeviceId device, const void* seat) {
  Tenant& tenant = tenants_.at(seat);
  --tenant.runs;
  if (tenant.runs > 0) return;
  reservations_[device].idle.push_back(tenant.host);
  tenants_.erase(seat);
}

}  // namespace kumosim
