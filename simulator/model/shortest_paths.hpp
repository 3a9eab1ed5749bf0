#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/placement.hpp"

namespace kumosim {

using IsOpen = std::function<bool(ChannelId)>;

/// Shortest paths over channels that may fail, computed for an origin when first asked for.
class ShortestPaths {
public:
  struct Arc {
    std::size_t from;
    std::size_t to;
    ChannelId channel;
    double length;
  };

  ShortestPaths(std::size_t vertices, const std::vector<Arc>& arcs, IsOpen usable);
  ShortestPaths(const ShortestPaths&) = delete;
  ShortestPaths& operator=(const ShortestPaths&) = delete;
  ~ShortestPaths();

  /// Appends the path's channels, or returns false if there is no path.
  bool append(std::size_t from, std::size_t to, Route& route);
  /// The shortest paths without loops between two vertices, in order, over usable channels that are also open.
  [[nodiscard]] std::vector<Route> shortest(std::size_t from, std::size_t to, const IsOpen& is_open,
                                            std::size_t most) const;
  /// Call when a channel has failed or recovered.
  void forget();

private:
  using Tree = std::vector<const Arc*>;  // by vertex, the last arc on the way there
  struct Graph;

  template <class MayTake>
  Tree grow_tree(std::size_t origin, MayTake may_take) const;
  const Tree& tree_from(std::size_t origin);

  std::unique_ptr<Graph> graph_;
  IsOpen usable_;
  std::vector<Tree> trees_;
  std::size_t cached_steps_ = 0;
};

}  // namespace kumosim
