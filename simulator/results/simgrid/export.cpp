#include "results/simgrid/export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.hpp"
#include "policy/planner.hpp"
#include "results/simgrid/zone_writer.hpp"

namespace kumosim {
namespace {

void add_property(pugi::xml_node owner, const char* id, const std::string& value) {
  pugi::xml_node property = owner.append_child("prop");
  property.append_attribute("id") = id;
  property.append_attribute("value") = value.c_str();
}

/// What hangs on a tree is found by SimGrid's own search. Routes between sites that are no tree, over fabrics and over
/// listed links are written out.
class Export {
public:
  explicit Export(const Platform& platform)
      : platform_(platform), health_(platform), planner_(platform, no_workload_, health_, {}), writer_(platform) {}

  void write(const fs::path& path) {
    pugi::xml_document document;
    document.append_child(pugi::node_doctype).set_value("platform SYSTEM \"https://simgrid.org/simgrid.dtd\"");
    pugi::xml_node top = document.append_child("platform");
    top.append_attribute("version") = "4.1";
    if (platform_.network == Network::fair) add_settings(top.append_child("config"));
    pugi::xml_node root = top.append_child("zone");
    root.append_attribute("id") = platform_.tier_ids.contains("platform") ? "platform/all" : "platform";
    root.append_attribute("routing") = "Full";
    platform_.spec->links.empty() ? add_as_trees(root) : add_as_zones(root);
    if (!document.save_file(path.c_str(), " ")) throw std::runtime_error("cannot write " + path.string());
  }

private:
  /// Without them SimGrid models TCP.
  static void add_settings(pugi::xml_node settings) {
    add_property(settings, "network/model", "CM02");
    add_property(settings, "network/crosstraffic", "0");
    add_property(settings, "network/TCP-gamma", "1e300");
  }

  [[nodiscard]] IdRange<SiteId> sites() const { return {0, static_cast<std::uint32_t>(platform_.sites.size())}; }

  [[nodiscard]] std::string zone_name(SiteId site) const { return name_of(platform_, site) + "/zone"; }

  [[nodiscard]] std::optional<Route> route_between(const Place& from, const Place& to) const {
    Route route;
    if (!planner_.shared_route(RequestId(0), from, to, route)) return {};
    return route;
  }

  /// A zone for each tree, since SimGrid's search never ends between parts that are not connected.
  void add_as_trees(pugi::xml_node root) {
    std::map<std::size_t, pugi::xml_node> zones;
    const auto zone_of = [&](SiteId site) {
      while (platform_.sites[site].parent.valid()) site = platform_.sites[site].parent;
      pugi::xml_node& zone = zones[site];
      if (!zone.empty()) return zone;
      zone = writer_.add_part(root, "zone", zone_name(site));
      zone.append_attribute("routing") = "DijkstraCache";
      return zone;
    };
    for (const SiteId id : sites()) {
      const Site& site = platform_.sites[id];
      add_site(zone_of(id), id);
      if (site.parent.valid())
        join(zone_of(id), name_of(platform_, id), name_of(platform_, site.parent), {site.uplink});
    }
    for (const SiteId site : sites()) add_bypasses(zone_of(site), site);
  }

  void add_as_zones(pugi::xml_node root) {
    // Floyd's zone is slow to load, but the other puts the links of a route from another zone out of order.
    constexpr std::size_t most_for_floyd = 400;
    for (const SiteId site : sites()) {
      pugi::xml_node zone = writer_.add_part(root, "zone", zone_name(site));
      const std::size_t size = platform_.sites[site].nodes.count + platform_.sites[site].devices.count;
      zone.append_attribute("routing") = size <= most_for_floyd ? "Floyd" : "DijkstraCache";
      add_site(zone, site);
      add_bypasses(zone, site);
    }
    for (const SiteId from : sites()) {
      for (const SiteId to : sites()) {
        const std::optional<Route> route = from == to ? std::nullopt : route_between({from, {}, {}}, {to, {}, {}});
        if (!route) continue;
        pugi::xml_node way =
            ZoneWriter::add_route(root, "zoneRoute", zone_name(from), zone_name(to), writer_.hops_of(root, *route, ""));
        way.append_attribute("gw_src") = name_of(platform_, from).c_str();
        way.append_attribute("gw_dst") = name_of(platform_, to).c_str();
        way.append_attribute("symmetrical") = "NO";
      }
    }
  }

  /// Over those of the links that there are.
  void join(pugi::xml_node zone, const std::string& from, const std::string& to, std::initializer_list<LinkId> links) {
    Route route;
    for (const LinkId link : links) {
      if (link.valid()) route.push_back(platform_.channel(link, true));
    }
    writer_.add_edges(zone, from, to, writer_.hops_of(zone, route, from), true);
  }

  /// A place without devices is a host too, since data can come from it.
  void add_place(pugi::xml_node zone, const std::string& name, bool has_parts) {
    pugi::xml_node place = writer_.add_part(zone, has_parts ? "router" : "host", name);
    if (!has_parts) place.append_attribute("speed") = "1Gf";
  }

  void add_site(pugi::xml_node zone, SiteId id) {
    const Site& site = platform_.sites[id];
    const std::string name = name_of(platform_, id);
    add_place(zone, name, site.nodes.count > 0);
    std::string above = name;
    LinkId rack;
    for (const NodeId node : site.nodes) {
      const Node& own = platform_.nodes[node];
      if (own.rack != rack) above = own.rack.valid() ? name_of(platform_, own.rack) : name;
      if (own.rack != rack && own.rack.valid()) {
        writer_.add_part(zone, "router", above);
        join(zone, above, name, {own.rack});
      }
      rack = own.rack;
      add_place(zone, name_of(platform_, node), own.devices.count > 0);
      for (const DeviceId device : own.devices) add_device(zone, device);
      if (id == platform_.listed_site) {
        join_to_gateway(zone, node);
      } else {
        join(zone, name_of(platform_, node), above, {own.software, own.nic});
      }
    }
  }

  void join_to_gateway(pugi::xml_node zone, NodeId node) {
    const Place place = platform_.place_of(node);
    const Place gateway{place.site, {}, {}};
    for (const auto& [from, to] : {std::pair(place, gateway), std::pair(gateway, place)}) {
      const std::optional<Route> route = route_between(from, to);
      if (route)
        writer_.add_edges(zone, name_of(platform_, from), name_of(platform_, to), writer_.hops_of(zone, *route, ""),
                          false);
    }
  }

  void add_device(pugi::xml_node zone, DeviceId id) {
    const Device& device = platform_.devices[id];
    const DeviceType& type = platform_.type_of(id);
    const Node& node = platform_.nodes[device.node];
    pugi::xml_node host = writer_.add_part(zone, "host", name_of(platform_, id));
    host.append_attribute("speed") = fmt::format("{}Gf", type.speed).c_str();
    host.append_attribute("core") = std::clamp<Amount>((type.capacity[cores] + whole - 1) / whole, 1, INT32_MAX);
    add_property(host, "kind", type.kind);
    if (!type.model.empty()) add_property(host, "model", type.model);
    if (type.capacity[memory] > 0) add_property(host, "memory_bytes", std::to_string(type.capacity[memory]));
    if (type.price > 0) add_property(host, "price_per_month", fmt::format("{}", type.price));
    const Power of_node = id == node.devices.first ? node.type->power : Power();
    add_property(host, "wattage_per_state",
                 fmt::format("{}:{}:{}", of_node.idle + type.power.idle, of_node.busy + type.power.idle,
                             of_node.busy + type.power.busy));
    join(zone, name_of(platform_, id), name_of(platform_, device.node), {device.bus});
  }

  void add_bypasses(pugi::xml_node zone, SiteId site) {
    for (const FabricId id : platform_.sites[site].fabrics) {
      const Fabric& fabric = platform_.fabrics[id];
      fabric.has_circuits() ? add_circuits(zone, id) : add_bypasses(zone, fabric.boards, id);
    }
    const IdRange<DeviceId> devices = platform_.sites[site].devices;
    if (site == platform_.listed_site) add_bypasses(zone, {devices.begin(), devices.end()}, {});
  }

  /// Between the devices that share just this fabric, or else none.
  void add_bypasses(pugi::xml_node zone, const std::vector<DeviceId>& devices, FabricId fabric) {
    for (const DeviceId from : devices) {
      for (const DeviceId to : devices) {
        const FabricId own = platform_.devices[from].fabric;
        if (from == to || (!fabric.valid() && own.valid() && own == platform_.devices[to].fabric)) continue;
        const std::optional<Route> route = route_between(platform_.place_of(from), platform_.place_of(to));
        if (route && !route->empty()) add_bypass(zone, from, to, writer_.hops_of(zone, *route, ""));
      }
    }
  }

  /// No circuit slows another, so each cable is a fat pipe with the rate and the delay of one circuit.
  void add_circuits(pugi::xml_node zone, FabricId id) {
    const Fabric& fabric = platform_.fabrics[id];
    const auto add_pipe = [&](const std::string& name, double latency) {
      return writer_.add_link(zone, name, fabric.circuit_rate(), latency, "FATPIPE");
    };
    ZoneWriter::Hops cables;
    for (const LinkId cable : fabric.cables)
      cables.push_back(add_pipe(name_of(platform_, cable), fabric.circuit_latency(1) - fabric.circuit_latency(0)));
    for (std::size_t from = 0; from < fabric.boards.size(); ++from) {
      const ZoneWriter::Hop port =
          add_pipe(name_of(platform_, fabric.boards[from]) + "/port", fabric.circuit_latency(0));
      for (std::size_t to = 0; to < fabric.boards.size(); ++to) {
        ZoneWriter::Hops hops{port};
        for (const std::uint32_t arc : fabric.type->paths->usual(from, to)) hops.push_back(cables[arc / 2]);
        if (from != to) add_bypass(zone, fabric.boards[from], fabric.boards[to], hops);
      }
    }
  }

  void add_bypass(pugi::xml_node zone, DeviceId from, DeviceId to, const ZoneWriter::Hops& hops) {
    ZoneWriter::add_route(zone, "bypassRoute", name_of(platform_, from), name_of(platform_, to), hops);
  }

  const Platform& platform_;
  Workload no_workload_;
  Health health_;
  Planner planner_;
  ZoneWriter writer_;
};

/// Refuses at once what would take long to be refused by its count of routes.
void check_routes(const Platform& platform) {
  const auto square = [](std::size_t count) { return static_cast<double>(count) * static_cast<double>(count); };
  double routes = platform.spec->links.empty() ? 0 : square(platform.sites.size());
  for (const Fabric& fabric : platform.fabrics) routes += square(fabric.boards.size());
  if (platform.listed_site.valid()) routes += square(platform.sites[platform.listed_site].devices.count);
  if (routes <= limits::exported_routes) return;
  throw ValueError(
      fmt::format("the file would list {} routes, more than the limit of {}", routes, limits::exported_routes));
}

std::vector<std::string> differences_of(const Platform& platform) {
  const auto any_link = [&](auto test) {
    return std::ranges::any_of(platform.links, [&](const Link& link) { return test(*link.type); });
  };
  std::vector<std::string> notes;
  if (std::ranges::any_of(platform.fabrics, &Fabric::has_circuits))
    notes.emplace_back("STDM cables are fat pipes with the rate and delay of one circuit; their slots never run out");
  if (any_link([](const LinkType& type) { return !type.trace.empty(); }))
    notes.emplace_back("links with a trace have their stated bandwidth and latency");
  if (any_link([](const LinkType& type) { return !type.stages.empty(); }))
    notes.emplace_back("links with stages have their sustained rate, without the time to fill the stages");
  if (any_link([](const LinkType& type) { return !type.cell.empty(); }))
    notes.emplace_back(
        "a Wi-Fi cell is a shared link at its fastest station's rate, so slow stations hold others back less");
  return notes;
}

}  // namespace

std::vector<std::string> export_to_simgrid(const Platform& platform, const fs::path& file) {
  check_routes(platform);
  Export(platform).write(file);
  return differences_of(platform);
}

}  // namespace kumosim
