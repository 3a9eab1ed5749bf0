#include <algorithm>
#include <map>

#include "model/assessment.hpp"
#include "model/prediction.hpp"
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

/// A reservation takes the first of parallel links that has room. Shared flows are spread over those of equal latency.
ChannelId Planner::among_twins(ChannelId channel, const Request& request, double bandwidth,
                               const Ledger& ledger) const {
  const LinkId first = Platform::link_of(channel);
  const Link& link = platform_.links[first];
  const std::uint32_t sender = channel % 2 == 0 ? link.from : link.to;
  Route usable;
  for (LinkId id = link.twin;; id = platform_.links[id].twin) {
    const Link& twin = platform_.links[id];
    const ChannelId other = platform_.channel(id, twin.from == sender);
    const bool suits = bandwidth > 0 ? ledger.free(platform_.resources.of(other)) >= bandwidth_amount(bandwidth)
                                     : twin.type->latency == link.type->latency;
    if (suits && health_.up(id)) usable.push_back(other);
    if (id == first) break;
  }
  if (usable.empty() || (bandwidth > 0 && usable.back() == channel)) return channel;
  return usable[bandwidth > 0 ? 0 : request.id % usable.size()];
}

bool Planner::add_routes(const Request& request, const Ledger& ledger, const Placement& placement,
                         Replica& replica) const {
  const TaskGraph& graph = workload_.application_of(request).graph;
  replica.routes.resize(graph.connections.size());
  auto circuit = replica.circuits.begin();
  for (std::size_t connection = 0; connection < graph.connections.size(); ++connection) {
    const Ends ends = ends_of(platform_, graph, replica, connection, request.source);
    Route& route = replica.routes[connection];
    route.clear();
    if (const Fabric* fabric = platform_.circuit_fabric(ends.from.device, ends.to.device)) {
      while (circuit->connection < connection) ++circuit;
      for (const std::uint32_t arc : circuit->arcs)
        route.push_back(platform_.channel(fabric->cables.at(arc / 2), arc % 2 == 0));
    } else if (!router_.append(ends, placement, route)) {
      return false;
    }
    for (ChannelId& channel : route) {
      if (platform_.links[Platform::link_of(channel)].twin.valid())
        channel = among_twins(channel, request, ends.flow.bandwidth, ledger);
    }
  }
  return true;
}

std::optional<Obstacle> Planner::connect(const Request& request, const Ledger& ledger, Placement& placement) const {
  const Application& application = workload_.application_of(request);
  for (Replica& replica : placement.replicas) replica.circuits.clear();
  if (!platform_.fabrics.empty() && !add_circuits(request, ledger, placement))
    return Obstacle{Obstacle::Kind::slots_full, placement.site, {}};
  for (Replica& replica : placement.replicas) {
    if (!add_routes(request, ledger, placement, replica)) return Obstacle{Obstacle::Kind::no_route, placement.site, {}};
  }
  assess(platform_, application, request, placement);
  for (const Claim& claim : placement.claims) {
    if (ledger.fits(claim)) continue;
    const ChannelId channel = platform_.resources.channel(claim.resource);
    return Obstacle{channel.valid() ? Obstacle::Kind::link_full : Obstacle::Kind::device_full, placement.site, channel};
  }
  return {};
}

}  // namespace kumosim
