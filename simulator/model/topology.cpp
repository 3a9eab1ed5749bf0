#include "model/topology.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace kumosim {

Topology::Topology(std::size_t boards, std::vector<Cable> cables, Grid grid)
    : cables_(std::move(cables)), grid_(grid), arcs_(boards), distances_(boards * boards, UINT16_MAX) {
  for (std::uint32_t cable = 0; cable < cables_.size(); ++cable) {
    const auto [first, second] = cables_[cable];
    if (first >= boards || second >= boards || first == second) {
      throw ValueError(
          fmt::format("cable {}-{} must join two different boards from 0 to {}", first, second, boards - 1));
    }
    arcs_[first].push_back({2 * cable, second});
    arcs_[second].push_back({2 * cable + 1, first});
  }
  std::vector<std::size_t> reached;
  for (std::size_t origin = 0; origin < boards; ++origin) {
    std::uint16_t* distance = &distances_[origin * boards];
    distance[origin] = 0;
    reached.assign(1, origin);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const Arc& arc : arcs_[reached[next]]) {
        if (distance[arc.to] != UINT16_MAX) continue;
        distance[arc.to] = static_cast<std::uint16_t>(distance[reached[next]] + 1);
        reached.push_back(arc.to);
      }
    }
    if (reached.size() < boards) {
      throw ValueError(fmt::format("the fabric is disconnected: no cables lead from board {} to board {}", origin,
                                   std::find(distance, distance + boards, UINT16_MAX) - distance));
    }
  }
}

std::vector<std::size_t> Topology::usual_ports() const {
  enum Port : std::size_t { east = 1, west, south, north };
  std::vector<std::size_t> ports(2 * cables_.size());
  for (std::size_t board = 0; board < boards(); ++board) {
    for (std::size_t number = 0; number < arcs_[board].size(); ++number) {
      const Arc& arc = arcs_[board][number];
      ports[arc.id] = number + 1;
      if (grid_.width == 0) continue;
      // A grid's cables lead east or south from their first ends.
      const bool is_in_row = board / grid_.width == arc.to / grid_.width;
      const bool is_forward = arc.id % 2 == 0;
      ports[arc.id] = is_in_row ? (is_forward ? east : west) : (is_forward ? south : north);
    }
  }
  return ports;
}

void Topology::check_ports(std::size_t ports) const {
  for (std::size_t board = 0; board < boards(); ++board) {
    if (arcs_[board].size() <= ports) continue;
    throw ValueError(fmt::format("board {} has {} cables but only {} ports", board, arcs_[board].size(), ports));
  }
}

}  // namespace kumosim
