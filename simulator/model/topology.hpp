#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kumosim {

/// How the boards of a fabric are cabled. Cable c gives arc 2c from its first end to its second, and arc 2c+1 back.
class Topology {
public:
  using Cable = std::pair<std::uint32_t, std::uint32_t>;
  struct Arc {
    std::uint32_t id;
    std::uint32_t to;
  };
  /// Board x + width * y stands at (x, y). The width is 0 for other shapes.
  struct Grid {
    std::size_t width = 0;
    bool wraps = false;
  };

  /// Throws ValueError if the boards are not all connected.
  Topology(std::size_t boards, std::vector<Cable> cables, Grid grid);

  [[nodiscard]] std::size_t boards() const { return arcs_.size(); }
  [[nodiscard]] const std::vector<Cable>& cables() const { return cables_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const std::vector<Arc>& arcs_from(std::size_t board) const { return arcs_[board]; }
  [[nodiscard]] std::uint32_t head(std::size_t arc) const {
    return arc % 2 == 0 ? cables_[arc / 2].second : cables_[arc / 2].first;
  }
  [[nodiscard]] std::uint32_t tail(std::size_t arc) const { return head(arc ^ 1U); }
  [[nodiscard]] std::size_t distance(std::size_t from, std::size_t to) const {
    return distances_[to * boards() + from];
  }
  /// By arc, the port that it leaves by. On a grid 1 is east, 2 west, 3 south and 4 north. On other shapes a board's
  /// cables are numbered in order from 1.
  [[nodiscard]] std::vector<std::size_t> usual_ports() const;
  /// Throws ValueError if a board has more cables than this.
  void check_ports(std::size_t ports) const;

private:
  std::vector<Cable> cables_;
  Grid grid_;
  std::vector<std::vector<Arc>> arcs_;
  std::vector<std::uint16_t> distances_;
};

/// Builds "mesh:8x8", "torus:6x8", "ring:8", "full:6", "tree:15x2" (boards x children) or "random:16x4" (boards x
/// cables a board). Throws ValueError.
Topology make_topology(std::string_view text);

}  // namespace kumosim
