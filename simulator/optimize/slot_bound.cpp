#include <algorithm>

#include "optimize/slot_routing.hpp"

namespace kumosim {
namespace {

std::size_t divide_up(std::size_t a, std::size_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

/// Every circuit that leaves or enters a set of boards takes a slot on one of the arcs across its edge.
std::size_t cut_bound(const Topology& topology, const SlotDemands& demands, const std::vector<char>& inside) {
  std::size_t cables = 0;
  for (const auto& [a, b] : topology.cables()) cables += inside[a] != inside[b] ? 1 : 0;
  std::array<std::size_t, 2> crossing{};
  for (const SlotDemand& demand : demands) {
    const auto across = [&](std::uint32_t destination) { return inside[destination] != inside[demand.source]; };
    crossing[inside[demand.source] != 0 ? 1 : 0] += std::ranges::any_of(demand.destinations, across) ? 1 : 0;
  }
  return divide_up(std::max(crossing[0], crossing[1]), cables);
}

}  // namespace

std::size_t count_slot_bound(const Topology& topology, const SlotDemands& demands) {
  const std::size_t boards = topology.vertices();
  std::vector<std::size_t> port_use(2 * boards);
  std::size_t hops = 0;
  for (const SlotDemand& demand : demands) {
    ++port_use[demand.source];
    std::size_t farthest = 0;
    for (const std::uint32_t destination : demand.destinations) {
      ++port_use[boards + destination];
      farthest = std::max(farthest, topology.distance(demand.source, destination));
    }
    hops += std::max<std::size_t>(farthest, demand.destinations.size() - 1);
  }
  std::size_t bound = std::max(std::ranges::max(port_use), divide_up(hops, 2 * topology.cables().size()));

  double work = 4e7;
  std::vector<char> inside(boards);
  const auto try_cut = [&](auto contains) {
    if ((work -= static_cast<double>(demands.size() + 3 * boards)) < 0) return;
    for (std::size_t board = 0; board < boards; ++board) inside[board] = contains(board) ? 1 : 0;
    bound = std::max(bound, cut_bound(topology, demands, inside));
  };
  // The boards nearer to one end of a cable: half of a grid, or a branch of a tree. Of a grid's parallel cables, one
  // will do.
  const std::size_t width = topology.grid().width();
  for (const Topology::Cable& cable : topology.cables()) {
    if (width > 0 && std::max(cable.first, cable.second) >= width &&
        (cable.first % width != 0 || cable.second % width != 0))
      continue;
    try_cut([&](std::size_t board) {
      return topology.distance(board, cable.first) < topology.distance(board, cable.second);
    });
  }
  for (std::size_t corner = 0; width > 0 && corner < 4 * boards; ++corner) {
    try_cut([&](std::size_t board) {
      return (board % width <= corner / 4 % width) == (corner % 2 == 0) &&
             (board / width <= corner / 4 / width) == (corner % 4 < 2);
    });
  }
  return bound;
}

}  // namespace kumosim
