#include "model/fabric_paths.hpp"

#include <algorithm>

namespace kumosim {

FabricPaths::FabricPaths(const Topology& topology) : topology_(topology), ranks_(topology.boards()) {
  const auto hangs_on_one = [&](std::size_t vertex) {
    return topology.is_board(vertex) && topology.arcs_from(vertex).size() == 1;
  };
  std::uint32_t ranked = 0;
  for (std::size_t vertex = 0; vertex < topology.vertices(); ++vertex) {
    if (topology.is_board(vertex) && !hangs_on_one(vertex)) ranks_[vertex].number = static_cast<std::uint32_t>(vertex);
    std::vector<std::uint32_t> hanging;
    for (const Topology::Arc& arc : topology.arcs_from(vertex)) {
      if (hangs_on_one(arc.to)) hanging.push_back(arc.to);
    }
    std::ranges::sort(hanging);
    for (const std::uint32_t board : hanging) {
      ranks_[board] = {ranked, static_cast<std::uint32_t>(hanging.size())};
      ++ranked;
    }
  }
  const std::size_t headings = 2 * topology.grid().sizes.size();
  grid_arcs_.resize(topology.boards() * headings);
  for (std::uint32_t arc = 0; headings > 0 && arc < 2 * topology.cables().size(); ++arc)
    grid_arcs_[topology.tail(arc) * headings + topology.heading(arc)] = arc;
}

FabricPaths::Arcs FabricPaths::usual(std::size_t from, std::size_t to, std::size_t turn) const {
  if (!topology_.grid().sizes.empty()) return in_dimension_order(from, to);
  return spread(from, to, turn, [&](std::size_t at, const Topology::Arc& arc) {
    return topology_.distance(arc.to, to) < topology_.distance(at, to);
  });
}

FabricPaths::Arcs FabricPaths::in_dimension_order(std::size_t from, std::size_t to) const {
  const Topology::Grid& grid = topology_.grid();
  SmallVector<std::size_t, 4> origin;
  SmallVector<std::size_t, 4> target;
  // Half-way round a ring, both ways are as short. This sum differs among the pairs of boards that meet there.
  std::size_t tie_break = 0;
  std::size_t stride = 1;
  for (const std::size_t size : grid.sizes) {
    origin.push_back(from / stride % size);
    target.push_back(to / stride % size);
    tie_break += target.back();
    stride *= size;
  }
  Arcs arcs;
  std::size_t at = from;
  for (std::size_t dimension = 0; dimension < grid.sizes.size(); ++dimension) {
    const std::size_t size = grid.sizes[dimension];
    const std::size_t hops_up = (target[dimension] + size - origin[dimension]) % size;
    tie_break = tie_break - target[dimension] + origin[dimension];
    bool goes_down = target[dimension] < origin[dimension];
    if (grid.wraps && size > 2) goes_down = 2 * hops_up == size ? tie_break % 2 == 1 : 2 * hops_up > size;
    for (std::size_t hops = goes_down ? size - hops_up : hops_up; hops > 0; --hops) {
      arcs.push_back(grid_arcs_[2 * (at * grid.sizes.size() + dimension) + (goes_down ? 1 : 0)]);
      at = topology_.head(arcs.back());
    }
  }
  return arcs;
}

/// The digits of one number make the choices on the way. That is the receiver's rank if the boards of its switch
/// divide evenly among the paths, since flows to different receivers then never meet on their way down.
template <class LeadsNearer>
FabricPaths::Arcs FabricPaths::spread(std::size_t from, std::size_t to, std::size_t turn,
                                      LeadsNearer leads_nearer) const {
  Arcs arcs;
  SmallVector<Topology::Arc, 16> choices;
  std::size_t digits = ranks_[to].number;
  bool has_chosen = false;
  for (std::size_t at = from; at != to; at = topology_.head(arcs.back())) {
    choices.clear();
    for (const Topology::Arc& arc : topology_.arcs_from(at)) {
      if (leads_nearer(at, arc)) choices.push_back(arc);
    }
    if (choices.empty()) return {};
    // Switches must agree on what a digit means, in whatever order their cables were written.
    std::sort(choices.begin(), choices.end(), [](const Topology::Arc& a, const Topology::Arc& b) {
      return std::pair(a.to, a.id) < std::pair(b.to, b.id);
    });
    if (!has_chosen && ranks_[to].on_its_switch % choices.size() != 0) digits += ranks_[from].number + turn;
    has_chosen |= choices.size() > 1;
    arcs.push_back(choices[static_cast<std::uint32_t>(digits % choices.size())].id);
    digits /= choices.size();
  }
  return arcs;
}

FabricPaths::Arcs FabricPaths::detour(std::size_t from, std::size_t to, std::size_t turn,
                                      const std::vector<bool>& cable_is_up,
                                      const Topology::Distances& distances) const {
  return spread(from, to, turn, [&](std::size_t at, const Topology::Arc& arc) {
    return distances[arc.to] < distances[at] && cable_is_up[arc.id / 2];
  });
}

}  // namespace kumosim
