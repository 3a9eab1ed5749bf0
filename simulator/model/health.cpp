#include "model/health.hpp"

#include <algorithm>

#include "model/names.hpp"

namespace kumosim {

bool Health::carries(const Route& route) const {
  return std::ranges::all_of(route, [&](ChannelId channel) { return up(Platform::link_of(channel)); });
}

bool Health::works(const Replica& replica) const {
  const auto device_is_up = [&](const Binding& binding) { return !binding.device.valid() || up(binding.device); };
  const auto route_is_up = [&](const Route& route) { return carries(route); };
  const auto circuit_is_up = [&](const HeldCircuit& circuit) {
    const Fabric& fabric = platform_.fabrics[circuit.fabric];
    return std::ranges::all_of(circuit.arcs, [&](std::uint32_t arc) { return up(fabric.cables.at(arc / 2)); });
  };
  return std::ranges::all_of(replica.bindings, device_is_up) && std::ranges::all_of(replica.routes, route_is_up) &&
         std::ranges::all_of(replica.circuits, circuit_is_up);
}

bool Health::works(const Placement& placement) const {
  return std::ranges::all_of(placement.replicas, [&](const Replica& replica) { return works(replica); });
}

bool serves(const Workload& workload, const Health& health, const Request& request, const Replica& replica) {
  const TaskGraph& graph = workload.application_of(request).graph;
  const bool has_source = health.up_or_none(request.source.node);
  if (has_source && health.works(replica)) return true;
  const bool has_origins = workload.invocations_of(request).has_origins();
  Replica needed = replica;
  for (std::size_t index = 0; index < graph.connections.size(); ++index) {
    const Connection& connection = graph.connections[index];
    if (!connection.has_source()) continue;
    if (has_origins && graph.flows[connection.flow].bandwidth == 0) {
      needed.routes[index].clear();
    } else if (!has_source) {
      return false;
    }
  }
  return health.works(needed);
}

void Health::collect_cables(FabricId id, std::size_t vertex, Touched& touched) const {
  const Fabric& fabric = platform_.fabrics[id];
  for (const Topology::Arc& arc : fabric.topology().arcs_from(vertex))
    touched.links.push_back(fabric.cables.at(arc.id / 2));
}

void Health::collect(const Place& place, Touched& touched) const {
  if (place.device.valid()) {
    const Device& device = platform_.devices[place.device];
    touched.devices.push_back(place.device);
    if (device.bus.valid()) touched.links.push_back(device.bus);
    if (device.fabric.valid()) collect_cables(device.fabric, device.board, touched);
  } else if (place.node.valid()) {
    const Node& node = platform_.nodes[place.node];
    touched.nodes.push_back(place.node);
    if (node.software.valid()) touched.links.push_back(node.software);
    if (node.nic.valid()) touched.links.push_back(node.nic);
    for (const DeviceId device : node.devices) collect(platform_.place_of(device), touched);
  } else {
    for (const NodeId node : platform_.sites[place.site].nodes) collect(platform_.place_of(node), touched);
    for (std::size_t id = 0; id < platform_.links.size(); ++id) {
      const Link& link = platform_.links[id];
      const bool ends_there = link.role <= Link::Role::site_link && (link.from == place.site || link.to == place.site);
      const bool is_inside = link.role > Link::Role::site_link && site_of(platform_, link) == place.site;
      if (ends_there || is_inside) touched.links.emplace_back(id);
    }
  }
}

Health::Touched Health::set(const Part& part, bool failed) {
  Touched touched;
  if (part.link.valid()) {
    touched.links.push_back(part.link);
  } else if (part.fabric.valid()) {
    collect_cables(part.fabric, part.vertex, touched);
  } else {
    collect(part.place, touched);
  }
  const int change = failed ? 1 : -1;
  for (const NodeId node : touched.nodes) node_faults_[node] += change;
  for (const DeviceId device : touched.devices) device_faults_[device] += change;
  for (const LinkId link : touched.links) link_faults_[link] += change;
  faults_ += change;
  ++version_;
  return touched;
}

}  // namespace kumosim
