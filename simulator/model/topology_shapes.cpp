#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/random.hpp"
#include "core/schema.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "model/topology.hpp"

namespace kumosim {
namespace {

using Cables = std::vector<Topology::Cable>;
constexpr std::size_t most_cables_a_board = 64;

/// The numbers in the name of a shape: "4x4/2" has the sizes 4 and 4, and the widths 2.
struct Numbers {
  std::vector<std::size_t> sizes;
  std::vector<std::size_t> widths;
};

std::size_t product_of(std::span<const std::size_t> numbers) {
  std::size_t product = 1;
  for (const std::size_t number : numbers) product = std::min(product * number, limits::cables + 1);
  return product;
}

void check_size(std::size_t switches, std::size_t cables) {
  if (switches <= limits::switches && cables <= limits::fabric_cables) return;
  throw ValueError(
      fmt::format("a fabric has at most {} switches and {} cables", limits::switches, limits::fabric_cables));
}

Topology grid(const std::vector<std::size_t>& sizes, bool wraps) {
  const std::size_t boards = product_of(sizes);
  Cables cables;
  for (std::size_t board = 0; board < boards; ++board) {
    std::size_t stride = 1;
    for (const std::size_t size : sizes) {
      if (board / stride % size + 1 < size) {
        cables.emplace_back(board, board + stride);
      } else if (wraps && size > 2) {
        cables.emplace_back(board, board - (size - 1) * stride);
      }
      stride *= size;
    }
  }
  return {boards, 0, std::move(cables), {sizes, wraps}};
}

Topology tree(const Numbers& numbers) {
  const std::size_t boards = numbers.sizes[0];
  Cables cables;
  for (std::size_t board = 1; board < boards; ++board) cables.emplace_back((board - 1) / numbers.sizes[1], board);
  return {boards, 0, std::move(cables), {}};
}

/// Each level is a row of equal subtrees, each with some switches at its top. A switch has a cable to every subtree
/// below it.
Topology fat_tree(const Numbers& numbers) {
  const std::vector<std::size_t>& children = numbers.sizes;
  std::vector<std::size_t> uplinks = numbers.widths;
  if (uplinks.empty()) uplinks.assign(children.begin(), children.end() - 1);
  if (uplinks.size() + 1 != children.size())
    throw ValueError("give the uplinks of a fat tree's switches for each level but the top, as fat-tree:8x4x4/4x2");
  uplinks.insert(uplinks.begin(), 1);  // a board's
  const std::size_t boards = product_of(children);
  Cables cables;
  std::size_t first = 0;
  std::size_t subtrees = boards;
  std::size_t tops = 1;  // of each subtree
  for (std::size_t level = 0; level < children.size(); ++level) {
    const std::size_t first_above = first + subtrees * tops;
    const std::size_t tops_above = tops * uplinks[level];
    check_size(first_above + subtrees / children[level] * tops_above - boards, cables.size() + subtrees * tops_above);
    for (std::size_t vertex = 0; vertex < subtrees * tops; ++vertex) {
      const std::size_t parents = vertex / tops / children[level] * tops_above + vertex % tops * uplinks[level];
      for (std::size_t uplink = 0; uplink < uplinks[level]; ++uplink)
        cables.emplace_back(first + vertex, first_above + parents + uplink);
    }
    first = first_above;
    subtrees /= children[level];
    tops = tops_above;
  }
  return {boards, first + tops - boards, std::move(cables), {}};
}

/// The switches of a group are all joined, and take turns to hold its cables to the other groups.
Topology dragonfly(const Numbers& numbers) {
  const std::size_t on_a_switch = numbers.sizes[0];
  const std::size_t in_a_group = numbers.sizes[1];
  const std::size_t groups = numbers.sizes[2];
  if (numbers.widths.size() > 1) throw ValueError("give the cables between two groups as in dragonfly:4x4x9/2");
  const std::size_t between_groups = numbers.widths.empty() ? 1 : numbers.widths[0];
  const std::size_t boards = product_of(numbers.sizes);
  const std::size_t switches = in_a_group * groups;
  check_size(switches, boards + (switches * (in_a_group - 1) + groups * (groups - 1) * between_groups) / 2);
  Cables cables;
  for (std::size_t board = 0; board < boards; ++board) cables.emplace_back(board, boards + board / on_a_switch);
  for (std::size_t one = 0; one < switches; ++one) {
    for (std::size_t other = one + 1; other % in_a_group != 0; ++other)
      cables.emplace_back(boards + one, boards + other);
  }
  const auto holder = [&](std::size_t group, std::size_t peer, std::size_t copy) {
    const std::size_t turn = ((peer + groups - group) % groups - 1) * between_groups + copy;
    return boards + group * in_a_group + turn % in_a_group;
  };
  for (std::size_t one = 0; one < groups; ++one) {
    for (std::size_t other = one + 1; other < groups; ++other) {
      for (std::size_t copy = 0; copy < between_groups; ++copy)
        cables.emplace_back(holder(one, other, copy), holder(other, one, copy));
    }
  }
  return {boards, switches, std::move(cables), {}};
}

/// Starts from a regular ring lattice and swaps the ends of cables. The ring itself stays, so the graph is connected.
Topology random_regular(const Numbers& numbers) {
  const std::size_t boards = numbers.sizes[0];
  const std::size_t degree = numbers.sizes[1];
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
  return {boards, 0, std::move(cables), {}};
}

Topology full(const Numbers& numbers) {
  const std::size_t boards = numbers.sizes[0];
  if (boards > most_cables_a_board + 1) throw ValueError("a full fabric has at most 65 boards");
  Cables cables;
  for (std::size_t a = 0; a < boards; ++a) {
    for (std::size_t b = a + 1; b < boards; ++b) cables.emplace_back(a, b);
  }
  return {boards, 0, std::move(cables), {}};
}

struct Shape {
  enum class Sizes : std::uint8_t { boards_first, factors, any_factors };

  std::string_view name;
  std::string_view example;
  Sizes sizes;
  bool has_widths;
  Topology (*build)(const Numbers&);
};

constexpr std::array shapes{
    Shape{"mesh", "8x8", Shape::Sizes::any_factors, false, [](const Numbers& of) { return grid(of.sizes, false); }},
    Shape{"torus", "6x8", Shape::Sizes::any_factors, false, [](const Numbers& of) { return grid(of.sizes, true); }},
    Shape{"ring", "8", Shape::Sizes::factors, false, [](const Numbers& of) { return grid(of.sizes, true); }},
    Shape{"full", "6", Shape::Sizes::factors, false, full},
    Shape{"tree", "15x2", Shape::Sizes::boards_first, false, tree},
    Shape{"random", "16x4", Shape::Sizes::boards_first, false, random_regular},
    Shape{"fat-tree", "16x16", Shape::Sizes::any_factors, true, fat_tree},
    Shape{"dragonfly", "4x4x9", Shape::Sizes::factors, true, dragonfly},
};

const Shape& shape_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Shape& shape : shapes) {
    if (keyword(shape.name) == keyword(trim(name))) return shape;
    names.emplace_back(shape.name);
  }
  throw ValueError(unknown_name("topology", name, names));
}

std::vector<std::size_t> numbers_in(const std::string& text) {
  std::vector<std::size_t> numbers;
  for (const std::string& number : split(text, 'x')) numbers.push_back(parse_count(number));
  return numbers;
}

}  // namespace

Topology make_topology(std::string_view text) {
  constexpr std::size_t most_sizes = 12;
  const std::vector<std::string> parts = split(replace_all(lower_case(text), "×", "x"), ':');
  const Shape& shape = shape_named(parts[0]);
  const std::vector<std::string> lists = split(parts.back(), '/');
  const std::size_t count = split(lists[0], 'x').size();
  // A lone size would be read by some as the boards, and by others as the side or the ports of a switch.
  const bool has_its_sizes = shape.sizes == Shape::Sizes::any_factors ? count > 1 && count <= most_sizes
                                                                      : count == split(shape.example, 'x').size();
  if (parts.size() != 2 || !has_its_sizes || lists.size() > (shape.has_widths ? 2 : 1))
    throw ValueError(fmt::format("topology {} should read like {}:{}", in_quotes(text), shape.name, shape.example));
  Numbers numbers{numbers_in(lists[0]), {}};
  if (lists.size() > 1) numbers.widths = numbers_in(lists[1]);
  const auto is_odd = [](std::size_t number) { return number == 0 || number > limits::boards; };
  if (std::ranges::any_of(numbers.sizes, is_odd) ||
      (shape.sizes != Shape::Sizes::boards_first && product_of(numbers.sizes) > limits::boards)) {
    throw ValueError(fmt::format("topology {} must have from 1 to {} boards", in_quotes(text), limits::boards));
  }
  if (std::ranges::any_of(numbers.widths, is_odd))
    throw ValueError(fmt::format("in topology {}, the cables must be from 1 to {}", in_quotes(text), limits::boards));
  return shape.build(numbers);
}

}  // namespace kumosim
