#include <algorithm>
#include <map>

#include "policy/planner.hpp"

namespace kumosim {
namespace {

SlotTable free_slots(const Fabric& fabric, const Ledger& ledger, const Health& health) {
  const std::span<const Amount> words = ledger.free(fabric.slot_words);
  std::vector<std::uint64_t> masks(words.begin(), words.end());
  const std::size_t lanes = fabric.type->stdm.value().lanes;
  for (std::size_t cable = 0; !health.all_up() && cable < fabric.cables.count; ++cable) {
    if (!health.up(fabric.cables.at(cable)))
      std::fill_n(masks.begin() + static_cast<std::ptrdiff_t>(2 * cable * lanes), 2 * lanes, 0);
  }
  return {fabric.topology(), lanes, std::move(masks)};
}

/// The circuits that one placement wants of one fabric.
struct Wanted {
  /// A connection of a replica, and a demand that carries it.
  struct Served {
    Replica* replica;
    std::uint32_t connection;
    DeviceId receiver;
    std::size_t demand;
  };

  SlotDemands demands;
  std::vector<Served> served;
  std::map<std::tuple<const Replica*, std::uint32_t, std::size_t>, std::size_t> multicasts;  // by stream and sender

  void add(const Platform& platform, Replica& replica, std::uint32_t connection, InstanceId sender, const Ends& ends,
           std::size_t count) {
    std::size_t first = demands.size();
    if (ends.flow.multicast) first = multicasts.try_emplace({&replica, ends.flow.stream, sender}, first).first->second;
    if (first == demands.size()) demands.resize(first + count, {platform.devices[ends.from.device].board, {}});
    const std::uint32_t to = platform.devices[ends.to.device].board;
    for (std::size_t i = first; i < first + count; ++i) {
      if (std::ranges::count(demands[i].destinations, to) == 0) demands[i].destinations.push_back(to);
      served.push_back({&replica, connection, ends.to.device, i});
    }
  }
};

}  // namespace

bool Planner::add_circuits(const Request& request, const Ledger& ledger, Placement& placement) const {
  const TaskGraph& graph = workload_.application_of(request).graph;
  std::map<const Fabric*, Wanted> by_fabric;
  for (Replica& replica : placement.replicas) {
    for (std::uint32_t connection = 0; connection < graph.connections.size(); ++connection) {
      const Fabric* fabric = circuit_fabric_of(platform_, graph, replica, connection);
      if (fabric == nullptr) continue;
      const Ends ends = ends_of(platform_, graph, replica, connection, request.source);
      by_fabric[fabric].add(platform_, replica, connection, graph.connections[connection].from, ends,
                            circuits_needed(ends.flow, *fabric));
    }
  }
  for (const auto& [fabric, wanted] : by_fabric) {
    const std::optional<Circuits> circuits =
        policies_.routing->route(wanted.demands, free_slots(*fabric, ledger, health_));
    if (!circuits) return false;
    for (const Wanted::Served& served : wanted.served) {
      const Device& receiver = platform_.devices[served.receiver];
      const Circuit& circuit = (*circuits)[served.demand];
      served.replica->circuits.push_back(
          {receiver.fabric, served.connection, circuit.slot, circuit.path_to(receiver.board, fabric->topology())});
    }
  }
  for (Replica& replica : placement.replicas) std::ranges::stable_sort(replica.circuits, {}, &HeldCircuit::connection);
  return true;
}

bool Planner::shared_route(RequestId request, const Place& from, const Place& to, Route& route,
                           const IsOpen& is_open) const {
  static const Flow shared;
  const Ends ends{shared, from, to};
  if (!shared_route(request, ends, {}, route)) return false;
  if (!is_open || std::ranges::all_of(route, is_open)) return true;
  for (Route& longer : router_.routes_like(ends, route, is_open, 1)) route = std::move(longer);
  return true;
}

bool Planner::shared_route(RequestId request, const Ends& ends, const Placement& placement, Route& route) const {
  if (!router_.append(request, ends, placement, route)) return false;
  Wiring wiring(platform_, health_, router_, empty_, request);
  wiring.add(ends, route);
  wiring.run();
  return true;
}

bool Planner::go_round(RequestId request, const Ends& ends, std::span<const ChannelId> closed, Route& route) const {
  Wiring wiring(platform_, health_, router_, empty_, request, closed);
  wiring.add(ends, route);
  wiring.run();
  return std::ranges::find_first_of(route, closed) == route.end();
}

bool Planner::add_routes(const Request& request, const Placement& placement, Replica& replica, Wiring& wiring) const {
  const Application& application = workload_.application_of(request);
  const TaskGraph& graph = application.graph;
  const double rate =
      request.is_done ? 0
                      : workload_.invocations_of(request).rate() / static_cast<double>(application.serving.replicas);
  replica.routes.resize(graph.connections.size());
  auto circuit = replica.circuits.begin();
  for (std::size_t connection = 0; connection < graph.connections.size(); ++connection) {
    const Ends ends = ends_of(platform_, graph, replica, connection, request.source);
    Route& route = replica.routes[connection];
    route.clear();
    if (const Fabric* fabric = platform_.circuit_fabric(ends.from.device, ends.to.device)) {
      while (circuit->connection < connection) ++circuit;
      for (const std::uint32_t arc : circuit->arcs) route.push_back(platform_.channel(*fabric, arc));
      continue;
    }
    if (!router_.append(request.id, ends, placement, route)) return false;
    const bool offers_load = rate > 0 && ends.flow.bandwidth == 0;
    wiring.add(ends, route,
               offers_load ? rate * graph.bytes_an_invocation(connection, request.mean_input(application)) : 0);
  }
  return true;
}

std::optional<Obstacle> Planner::connect(const Request& request, const Ledger& ledger, Placement& placement) const {
  for (Replica& replica : placement.replicas) replica.circuits.clear();
  if (!platform_.fabrics.empty() && !add_circuits(request, ledger, placement))
    return Obstacle{Obstacle::Kind::slots_full, placement.site, {}};
  Wiring wiring(platform_, health_, router_, ledger, request.id);
  for (Replica& replica : placement.replicas) {
    if (!add_routes(request, placement, replica, wiring)) return Obstacle{Obstacle::Kind::no_route, placement.site, {}};
  }
  const bool is_certain = wiring.run();
  assess(request, ledger, placement);
  for (const Claim& claim : placement.claims) {
    if (ledger.fits(claim)) continue;
    const ChannelId channel = platform_.resources.channel(claim.resource);
    const Obstacle::Kind kind = channel.valid() ? Obstacle::Kind::link_full : Obstacle::Kind::device_full;
    return Obstacle{kind, placement.site, channel, 0, {}, 0, is_certain};
  }
  return {};
}

}  // namespace kumosim
