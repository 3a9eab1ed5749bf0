#pragma once

#include <vector>

#include "core/small_vector.hpp"
#include "model/topology.hpp"

namespace kumosim {

/// Which of a packet fabric's shortest paths data takes. A grid is crossed dimension by dimension. Elsewhere the pairs
/// of boards are spread over the equal paths.
class FabricPaths {
public:
  using Arcs = SmallVector<std::uint32_t, 8>;

  explicit FabricPaths(const Topology& topology);

  /// While all cables work. Where the boards alone do not load the paths evenly, `turn` shifts the choice.
  [[nodiscard]] Arcs usual(std::size_t from, std::size_t to, std::size_t turn = 0) const;
  /// Over the cables that work, given the distances to `to` over them. It is empty if none lead there.
  [[nodiscard]] Arcs detour(std::size_t from, std::size_t to, std::size_t turn, const std::vector<bool>& cable_is_up,
                            const Topology::Distances& distances) const;

private:
  /// Where a board stands among those that hang on one switch each, if those of a switch are counted together.
  struct Rank {
    std::uint32_t number = 0;
    std::uint32_t place = 0;  ///< among those of its switch
    std::uint32_t on_its_switch = 1;
  };

  [[nodiscard]] bool leads_nearer(std::size_t at, const Topology::Arc& arc, std::size_t to) const;
  [[nodiscard]] Arcs in_dimension_order(std::size_t from, std::size_t to) const;
  [[nodiscard]] std::size_t digits_for(std::size_t from, std::size_t to, std::size_t turn, std::size_t paths) const;
  template <class IsOpen>
  Arcs spread(std::size_t from, std::size_t to, std::size_t turn, IsOpen is_open) const;

  const Topology& topology_;
  std::vector<Rank> ranks_;
  std::vector<std::uint32_t> grid_arcs_;  // by board and heading
};

}  // namespace kumosim
