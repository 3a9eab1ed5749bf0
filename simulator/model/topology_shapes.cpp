#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "model/topology.hpp"

namespace kumosim {
namespace {

using Cables = std::vector<Topology::Cable>;
constexpr std::size_t most_cables_a_board = 64;

Topology grid(std::size_t width, std::size_t height, bool wraps) {
  Cables cables;
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      if (x + 1 < width || (wraps && width > 2)) cables.emplace_back(x + width * y, (x + 1) % width + width * y);
      if (y + 1 < height || (wraps && height > 2)) cables.emplace_back(x + width * y, x + width * ((y + 1) % height));
    }
  }
  return {width * height, std::move(cables), {width, wraps}};
}

Topology tree(std::size_t boards, std::size_t children) {
  Cables cables;
  for (std::size_t board = 1; board < boards; ++board) cables.emplace_back((board - 1) / children, board);
  return {boards, std::move(cables), {}};
}

/// Starts from a regular ring lattice and swaps the ends of cables. The ring itself stays, so the graph is connected.
Topology random_regular(std::size_t boards, std::size_t degree) {
  if (degree < 2 || degree >= boards || degree > most_cables_a_board || boards * degree % 2 != 0) {
    throw ValueError(
        "a random fabric needs 2 to 64 cables a board, more boards than that, and an even product of the two");
  }
  const auto cable = [](std::size_t a, std::size_t b) { return Topology::Cable(std::min(a, b), std::max(a, b)); };
  Cables cables;
  for (std::size_t step = 1; step <= degree / 2; ++step) {
    for (std::size_t board = 0; board < boards; ++board) cables.push_back(cable(board, (board + step) % boards));
  }
  for (std::size_t board = 0; degree % 2 == 1 && board < boards / 2; ++board)
    cables.push_back(cable(board, board + boards / 2));
  std::set<Topology::Cable> present(cables.begin(), cables.end());
  Random random(boards * degree, "topology");
  const std::size_t chords = cables.size() - boards;
  for (std::size_t swap = 0; swap < 10 * chords; ++swap) {
    Topology::Cable& one = cables[boards + random.below(chords)];
    Topology::Cable& other = cables[boards + random.below(chords)];
    const auto [c, d] = random.below(2) == 0 ? other : Topology::Cable(other.second, other.first);
    const std::array crossed{cable(one.first, c), cable(one.second, d)};
    if (&one == &other || one.first == c || one.second == d || present.contains(crossed[0]) ||
        present.contains(crossed[1]))
      continue;
    present.erase(std::exchange(one, crossed[0]));
    present.erase(std::exchange(other, crossed[1]));
    present.insert(crossed.begin(), crossed.end());
  }
  return {boards, std::move(cables), {}};
}

Topology full(std::size_t boards, std::size_t /*unused*/) {
  if (boards > most_cables_a_board + 1) throw ValueError("a full fabric has at most 65 boards");
  Cables cables;
  for (std::size_t a = 0; a < boards; ++a) {
    for (std::size_t b = a + 1; b < boards; ++b) cables.emplace_back(a, b);
  }
  return {boards, std::move(cables), {}};
}

struct Shape {
  std::string_view name;
  std::string_view example;
  bool sizes_multiply;
  Topology (*build)(std::size_t, std::size_t);
};

constexpr std::array shapes{
    Shape{"mesh", "8x8", true, [](std::size_t width, std::size_t height) { return grid(width, height, false); }},
    Shape{"torus", "6x8", true, [](std::size_t width, std::size_t height) { return grid(width, height, true); }},
    Shape{"ring", "8", false, [](std::size_t boards, std::size_t) { return grid(boards, 1, true); }},
    Shape{"full", "6", false, full},
    Shape{"tree", "15x2", false, tree},
    Shape{"random", "16x4", false, random_regular},
};

}  // namespace

Topology make_topology(std::string_view text) {
  const std::vector<std::string> parts = split(replace_all(lower_case(text), "×", "x"), ':');
  const auto* shape = std::ranges::find(shapes, trim(parts[0]), &Shape::name);
  if (shape == shapes.end()) {
    std::vector<std::string> names;
    std::ranges::transform(shapes, std::back_inserter(names), [](const Shape& s) { return std::string(s.name); });
    throw ValueError(unknown_name("topology", parts[0], names));
  }
  const std::vector<std::string> sizes = split(parts.back(), 'x');
  if (parts.size() != 2 || sizes.size() != split(shape->example, 'x').size()) {
    throw ValueError(fmt::format("topology {} should read like {}:{}", in_quotes(text), shape->name, shape->example));
  }
  const std::size_t first = parse_count(sizes.front());
  const std::size_t second = parse_count(sizes.back());
  if (first == 0 || second == 0 || std::max(first, second) > limits::boards ||
      (shape->sizes_multiply && first * second > limits::boards)) {
    throw ValueError(fmt::format("topology {} must have from 1 to {} boards", in_quotes(text), limits::boards));
  }
  return shape->build(first, second);
}

}  // namespace kumosim
