#include "model/collectives.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace kumosim {
namespace {

/// Each rank passes a piece to the next, until every piece has gone round so many times.
Collective round_a_ring(std::uint32_t ranks, std::uint32_t laps) {
  if (ranks > limits::ring_ranks)
    throw ValueError(fmt::format("a ring has more than the limit of {} replicas", limits::ring_ranks));
  if (ranks < 2) return {};
  return {{{traffic_pairs("neighbour", ranks, ranks), laps * (ranks - 1), false}}, ranks, 1};
}

/// The whole buffer goes up a binomial tree to rank 0, and then down again.
Collective up_and_down_a_tree(std::uint32_t ranks) {
  Collective tree;
  for (std::uint32_t distance = 1; distance < ranks; distance *= 2) {
    CollectiveStep& up = tree.steps.emplace_back();
    for (std::uint32_t child = distance; child < ranks; child += 2 * distance)
      up.messages.emplace_back(child, child - distance);
  }
  for (std::size_t level = tree.steps.size(); level > 0; --level) {
    CollectiveStep down = tree.steps[level - 1];
    for (auto& [sender, receiver] : down.messages) std::swap(sender, receiver);
    tree.steps.push_back(std::move(down));
  }
  return tree;
}

}  // namespace

const std::vector<std::string>& collective_names() {
  static const std::vector<std::string> names{"ring-all-reduce", "tree-all-reduce", "all-gather", "reduce-scatter"};
  return names;
}

Collective make_collective(const std::string& name, std::uint32_t ranks) {
  if (name == "tree-all-reduce") return up_and_down_a_tree(ranks);
  Collective ring = round_a_ring(ranks, name == "ring-all-reduce" ? 2 : 1);
  if (name == "reduce-scatter") ring.result_pieces = ring.pieces;
  return ring;
}

}  // namespace kumosim
