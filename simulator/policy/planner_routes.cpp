#include <algorithm>
#include <map>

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
  SlotDemands demands;
  std::vector<std::pair<std::uint32_t, std::size_t>> served;  // a connection, and a demand that carries it
  std::map<std::pair<std::uint32_t, std::size_t>, std::size_t> multicasts;

  void add(std::uint32_t connection, const Flow& flow, std::size_t sender, std::uint32_t from, std::uint32_t to,
           std::size_t count) {
    const std::size_t first =
        flow.multicast ? multicasts.try_emplace({flow.stream, sender}, demands.size()).first->second : demands.size();
    if (first == demands.size()) demands.resize(first + count, {from, {}});
    for (std::size_t i = first; i < first + count; ++i) {
      if (std::ranges::count(demands[i].destinations, to) == 0) demands[i].destinations.push_back(to);
      served.emplace_back(connection, i);
    }
  }
};

}  // namespace

bool Planner::add_circuits(const Request& request, const Ledger& ledger, Placement& placement) const {
  const Application& application = workload_.application_of(request);
  const std::size_t count = application.graph.connections.size();
  std::map<const Fabric*, Wanted> by_fabric;
  for (std::uint32_t i = 0; i < application.serving.replicas * count; ++i) {
    const Ends ends = ends_of(platform_, application, placement, i, request.source);
    const Fabric* fabric = platform_.circuit_fabric(ends.from.device, ends.to.device);
    if (fabric == nullptr) continue;
    const std::size_t sender =
        i / count * application.graph.instances.size() + application.graph.connections[i % count].from;
    by_fabric[fabric].add(i, ends.flow, sender, platform_.devices[ends.from.device].board,
                          platform_.devices[ends.to.device].board, circuits_needed(ends.flow, *fabric));
  }
  for (const auto& [fabric, wanted] : by_fabric) {
    const std::optional<Circuits> circuits =
        policies_.routing->route(wanted.demands, free_slots(*fabric, ledger, health_));
    if (!circuits) return false;
    for (const auto& [connection, demand] : wanted.served) {
      const DeviceId receiver = ends_of(platform_, application, placement, connection, request.source).to.device;
      const Circuit& circuit = (*circuits)[demand];
      placement.circuits.push_back({platform_.devices[receiver].fabric, connection, circuit.slot,
                                    circuit.path_to(platform_.devices[receiver].board, fabric->topology())});
    }
  }
  std::ranges::stable_sort(placement.circuits, {}, &HeldCircuit::connection);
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

std::optional<Obstacle> Planner::connect(const Request& request, const Ledger& ledger, Placement& placement) const {
  const Application& application = workload_.application_of(request);
  placement.channels.clear();
  placement.route_ends.clear();
  placement.circuits.clear();
  if (!platform_.fabrics.empty() && !add_circuits(request, ledger, placement))
    return Obstacle{Obstacle::Kind::slots_full, placement.site, {}};
  auto circuit = placement.circuits.begin();
  for (std::size_t i = 0; i < application.serving.replicas * application.graph.connections.size(); ++i) {
    const Ends ends = ends_of(platform_, application, placement, i, request.source);
    const std::size_t first = placement.channels.size();
    if (const Fabric* fabric = platform_.circuit_fabric(ends.from.device, ends.to.device)) {
      while (circuit->connection < i) ++circuit;
      for (const std::uint32_t arc : circuit->arcs)
        placement.channels.push_back(platform_.channel(fabric->cables.at(arc / 2), arc % 2 == 0));
    } else if (!router_.append(ends, placement, placement.channels)) {
      return Obstacle{Obstacle::Kind::no_route, placement.site, {}};
    }
    for (std::size_t hop = first; hop < placement.channels.size(); ++hop) {
      ChannelId& channel = placement.channels[hop];
      if (platform_.links[Platform::link_of(channel)].twin.valid())
        channel = among_twins(channel, request, ends.flow.bandwidth, ledger);
    }
    placement.route_ends.push_back(static_cast<std::uint32_t>(placement.channels.size()));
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
