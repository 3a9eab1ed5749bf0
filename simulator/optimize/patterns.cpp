#include "optimize/patterns.hpp"

#include <algorithm>
#include <set>

namespace kumosim {

// A bin is a path that begins at its capacity. Each arc takes one piece from the room, the largest pieces first.
bool add_patterns(Mip& mip, const CountsBySize& counts, const std::vector<Amount>& capacities) {
  constexpr std::size_t most_arcs = 2000;
  struct Arc {
    Amount room;
    Amount size;
  };
  std::vector<Arc> arcs;
  std::set<Amount, std::greater<>> rooms(capacities.begin(), capacities.end());
  for (const auto& [size, terms] : counts) {
    for (auto room = rooms.begin(); room != rooms.end() && *room >= size; ++room) {
      if (arcs.size() == most_arcs) return false;
      arcs.push_back({*room, size});
      rooms.insert(*room - size);
    }
  }
  std::map<Amount, Mip::Terms> leaving;
  CountsBySize uncarried = counts;
  for (const Arc& arc : arcs) {
    const std::size_t column = mip.add_real(0, infinity);
    leaving[arc.room].push_back({column, 1});
    uncarried[arc.size].push_back({column, -1});
    if (arc.room - arc.size >= counts.rbegin()->first) leaving[arc.room - arc.size].push_back({column, -1});
  }
  for (auto& [room, terms] : leaving)
    mip.add_row(std::move(terms), -infinity, static_cast<double>(std::ranges::count(capacities, room)));
  for (auto& [size, terms] : uncarried) mip.add_row(std::move(terms), -infinity, 0);
  return true;
}

}  // namespace kumosim
