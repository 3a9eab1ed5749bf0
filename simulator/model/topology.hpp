#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kumosim {

/// How a fabric is cabled. Its vertices are the boards, and after them the switches, which only pass data on. Cable c
/// gives arc 2c from its first end to its second, and arc 2c+1 back.
class Topology {
public:
  using Cable = std::pair<std::uint32_t, std::uint32_t>;
  static constexpr std::uint16_t unreachable = UINT16_MAX;
  /// Hops by vertex.
  using Distances = std::vector<std::uint16_t>;
  struct Arc {
    std::uint32_t id;
    std::uint32_t to;
  };
  /// Board x + sizes[0] * (y + sizes[1] * z) stands at (x, y, z), and so on. Other shapes have no sizes.
  struct Grid {
    std::vector<std::size_t> sizes;
    bool wraps = false;

    /// Of a line or a plane; otherwise 0.
    [[nodiscard]] std::size_t width() const { return sizes.empty() || sizes.size() > 2 ? 0 : sizes[0]; }
  };

  /// Throws ValueError if they are not all connected.
  Topology(std::size_t boards, std::size_t switches, std::vector<Cable> cables, Grid grid);

  [[nodiscard]] std::size_t boards() const { return boards_; }
  [[nodiscard]] std::size_t vertices() const { return arcs_.size(); }
  [[nodiscard]] bool is_board(std::size_t vertex) const { return vertex < boards_; }
  [[nodiscard]] const std::vector<Cable>& cables() const { return cables_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const std::vector<Arc>& arcs_from(std::size_t vertex) const { return arcs_[vertex]; }
  [[nodiscard]] std::uint32_t head(std::size_t arc) const {
    return arc % 2 == 0 ? cables_[arc / 2].second : cables_[arc / 2].first;
  }
  [[nodiscard]] std::uint32_t tail(std::size_t arc) const { return head(arc ^ 1U); }
  [[nodiscard]] std::size_t distance(std::size_t from, std::size_t to) const {
    return distances_[to * vertices() + from];
  }
  [[nodiscard]] Distances distances_to(std::size_t to, const std::vector<bool>& cable_is_up) const;
  /// On a grid, twice the arc's dimension, plus one if it leads down that.
  [[nodiscard]] std::size_t heading(std::size_t arc) const;
  /// By arc, the port that it leaves by. On a grid 1 is east, 2 west, 3 south, 4 north and so on. On other shapes the
  /// cables of a vertex are numbered in order from 1.
  [[nodiscard]] std::vector<std::size_t> usual_ports() const;
  /// Throws ValueError if a board has more cables than this.
  void check_ports(std::size_t ports) const;

private:
  std::size_t boards_;
  std::vector<Cable> cables_;
  Grid grid_;
  std::vector<std::vector<Arc>> arcs_;
  Distances distances_;  // to each vertex in turn
};

/// Builds a shape from its name and sizes, as "torus:4x4x4". docs/fabrics.md lists them. Throws ValueError.
Topology make_topology(std::string_view text);

}  // namespace kumosim
