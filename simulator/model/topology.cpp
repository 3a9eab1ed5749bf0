#include "model/topology.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace kumosim {

Topology::Topology(std::size_t boards, std::size_t switches, std::vector<Cable> cables, Grid grid)
    : boards_(boards), cables_(std::move(cables)), grid_(std::move(grid)), arcs_(boards + switches) {
  for (std::uint32_t cable = 0; cable < cables_.size(); ++cable) {
    const auto [first, second] = cables_[cable];
    if (first >= vertices() || second >= vertices() || first == second) {
      throw ValueError(
          fmt::format("cable {}-{} must join two different boards from 0 to {}", first, second, vertices() - 1));
    }
    arcs_[first].push_back({2 * cable, second});
    arcs_[second].push_back({2 * cable + 1, first});
  }
  const std::vector<bool> all_up(cables_.size(), true);
  distances_.reserve(vertices() * vertices());
  for (std::size_t to = 0; to < vertices(); ++to) {
    const Distances row = distances_to(to, all_up);
    if (const auto lost = std::ranges::find(row, unreachable); lost != row.end()) {
      throw ValueError(
          fmt::format("the fabric is disconnected: no cables lead from board {} to board {}", to, lost - row.begin()));
    }
    distances_.insert(distances_.end(), row.begin(), row.end());
  }
}

Topology::Distances Topology::distances_to(std::size_t to, const std::vector<bool>& cable_is_up) const {
  Distances distances(vertices(), unreachable);
  distances[to] = 0;
  std::vector<std::size_t> reached{to};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Arc& arc : arcs_[reached[next]]) {
      if (distances[arc.to] != unreachable || !cable_is_up[arc.id / 2]) continue;
      distances[arc.to] = static_cast<std::uint16_t>(distances[reached[next]] + 1);
      reached.push_back(arc.to);
    }
  }
  return distances;
}

std::size_t Topology::heading(std::size_t arc) const {
  std::size_t first = cables_[arc / 2].first;
  std::size_t second = cables_[arc / 2].second;
  std::size_t dimension = 0;
  while (first % grid_.sizes[dimension] == second % grid_.sizes[dimension]) {
    first /= grid_.sizes[dimension];
    second /= grid_.sizes[dimension];
    ++dimension;
  }
  return 2 * dimension + arc % 2;  // a grid's cables lead up their dimensions from their first ends
}

std::vector<std::size_t> Topology::usual_ports() const {
  std::vector<std::size_t> ports(2 * cables_.size());
  for (const std::vector<Arc>& arcs : arcs_) {
    for (std::size_t number = 0; number < arcs.size(); ++number)
      ports[arcs[number].id] = 1 + (grid_.sizes.empty() ? number : heading(arcs[number].id));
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
