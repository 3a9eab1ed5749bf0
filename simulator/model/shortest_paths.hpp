#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/placement.hpp"

namespace kumosim {

/// Shortest paths over channels that may fail, computed for an origin when first asked for.
class ShortestPaths {
public:
  struct Arc {
    std::size_t from;
    std::size_t to;
    ChannelId channel;
    double length;
  };

  ShortestPaths(std::size_t vertices, const std::vector<Arc>& arcs, std::function<bool(ChannelId)> usable);
  ShortestPaths(const ShortestPaths&) = delete;
  ShortestPaths& operator=(const ShortestPaths&) = delete;
  ~ShortestPaths();

  /// Appends the path's channels, or returns false if there is no path.
  bool append(std::size_t from, std::size_t to, Route& route);
  /// Call when a channel has failed or recovered.
  void forget();

private:
  struct Step {
    std::uint32_t previous = UINT32_MAX;
    ChannelId channel;
  };
  struct Graph;
  const std::vector<Step>& tree_from(std::size_t origin);

  std::unique_ptr<Graph> graph_;
  std::function<bool(ChannelId)> usable_;
  std::vector<std::vector<Step>> trees_;
  std::size_t cached_steps_ = 0;
};

}  // namespace kumosim
