#include <algorithm>

#include "policy/mapping.hpp"

namespace kumosim {
namespace {

/// Depth-first search for a path of free boards. It prefers boards with few free neighbours, so that it hugs what is
/// taken and leaves the rest in one piece for later pipelines.
class PathSearch {
public:
  PathSearch(Mapping& mapping, const Fabric& fabric)
      : mapping_(mapping), fabric_(fabric), instances_(mapping.instances_for(fabric)), on_path_(fabric.boards.size()) {}

  bool run() {
    std::vector<std::size_t> boards(fabric_.boards.size());
    for (std::size_t board = 0; board < boards.size(); ++board) boards[board] = board;
    return !instances_.empty() && try_each(std::move(boards), 0);
  }

private:
  [[nodiscard]] bool is_open(std::size_t board, std::size_t depth) const {
    return !on_path_[board] && mapping_.fits(instances_[depth], fabric_.boards[board]);
  }

  [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t board) const {
    std::vector<std::size_t> result;
    for (const Topology::Arc& arc : fabric_.topology().arcs_from(board)) {
      if (fabric_.topology().is_board(arc.to) && mapping_.health().up(fabric_.cables.at(arc.id / 2)))
        result.push_back(arc.to);
    }
    return result;
  }

  bool try_each(std::vector<std::size_t> boards, std::size_t depth) {
    if (depth == instances_.size()) return true;
    std::erase_if(boards, [&](std::size_t board) { return !is_open(board, depth); });
    std::ranges::stable_sort(boards, {}, [&](std::size_t board) {
      return std::ranges::count_if(neighbours(board), [&](std::size_t next) { return is_open(next, depth); });
    });
    for (std::size_t i = 0; i < boards.size() && steps_ > 0; ++i) {
      --steps_;
      mapping_.assign(instances_[depth], fabric_.boards[boards[i]]);
      on_path_[boards[i]] = true;
      if (try_each(neighbours(boards[i]), depth + 1)) return true;
      on_path_[boards[i]] = false;
      mapping_.unassign(instances_[depth]);
    }
    return false;
  }

  Mapping& mapping_;
  const Fabric& fabric_;
  std::vector<std::size_t> instances_;
  std::vector<bool> on_path_;
  std::size_t steps_ = 20'000;
};

class Path final : public MappingPolicy {
public:
  bool map(Mapping& mapping) override {
    const auto lay = [&](FabricId id) { return PathSearch(mapping, mapping.platform().fabrics[id]).run(); };
    if (std::ranges::none_of(mapping.fabrics(), lay)) map_compactly(mapping);
    return fill_first_free(mapping);
  }
};

const Registered<Path> path_mapping("path", "An unbroken path of boards, in the order of the flows; else as compact.");

}  // namespace
}  // namespace kumosim
