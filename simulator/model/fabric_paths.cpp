#include "model/fabric_paths.hpp"

#include <algorithm>
#include <functional>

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
    for (std::uint32_t place = 0; place < hanging.size(); ++place) {
      ranks_[hanging[place]] = {ranked, place, static_cast<std::uint32_t>(hanging.size())};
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
  return spread(from, to, turn, [](std::size_t /*at*/, const Topology::Arc& /*arc*/) { return true; });
}

bool FabricPaths::leads_nearer(std::size_t at, const Topology::Arc& arc, std::size_t to) const {
  return topology_.distance(arc.to, to) < topology_.distance(at, to);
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

/// As many boards of the receiver's switch as divide evenly among the paths have a path each, so that flows to them
/// never meet on their way down. Flows to the boards that are left over take their senders' paths.
std::size_t FabricPaths::digits_for(std::size_t from, std::size_t to, std::size_t turn, std::size_t paths) const {
  const Rank& receiver = ranks_[to];
  if (receiver.place < receiver.on_its_switch - receiver.on_its_switch % paths) return receiver.number;
  return ranks_[from].number + receiver.number / receiver.on_its_switch + turn;
}

/// The digits of one number make the choices on the way. Where the choice is not open, the flows that would have taken
/// a closed one are dealt out over those that are.
template <class IsOpen>
FabricPaths::Arcs FabricPaths::spread(std::size_t from, std::size_t to, std::size_t turn, IsOpen is_open) const {
  using Choices = SmallVector<Topology::Arc, 16>;
  const auto choices_at = [&](std::size_t at, const auto& is_choice) {
    Choices choices;
    std::ranges::copy_if(topology_.arcs_from(at), std::back_inserter(choices), is_choice);
    // Switches must agree on what a digit means, in whatever order their cables were written.
    std::sort(choices.begin(), choices.end(), [](const Topology::Arc& a, const Topology::Arc& b) {
      return std::pair(a.to, a.id) < std::pair(b.to, b.id);
    });
    return choices;
  };
  Arcs arcs;
  std::size_t digits = 0;
  bool has_chosen = false;
  for (std::size_t at = from; at != to; at = topology_.head(arcs.back())) {
    const auto is_open_here = [&](const Topology::Arc& arc) { return is_open(at, arc); };
    const Choices usual = choices_at(at, [&](const Topology::Arc& arc) { return leads_nearer(at, arc, to); });
    if (usual.empty()) return {};
    if (!has_chosen) digits = digits_for(from, to, turn, usual.size());
    has_chosen |= usual.size() > 1;
    const auto chosen = usual.begin() + static_cast<std::ptrdiff_t>(digits % usual.size());
    digits /= usual.size();
    if (is_open_here(*chosen)) {
      arcs.push_back(chosen->id);
      continue;
    }
    const Choices open = choices_at(at, is_open_here);
    if (open.empty()) return {};
    const auto closed_before = [&](auto end) {
      return static_cast<std::size_t>(std::count_if(usual.begin(), end, std::not_fn(is_open_here)));
    };
    const std::size_t displaced = digits * closed_before(usual.end()) + closed_before(chosen);
    arcs.push_back(open[static_cast<std::uint32_t>(displaced % open.size())].id);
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
