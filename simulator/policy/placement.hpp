#pragma once

#include <algorithm>
#include <functional>

#include "policy/cluster_view.hpp"

namespace kumosim {

/// To place a request, perhaps moving others; to leave it to the queue policy; or to reject it.
struct Decision {
  std::optional<Placement> placement;
  std::vector<Move> moves;
  bool rejected = false;
  bool is_cut_short = false;  ///< the search for a placement that it has not found

  static Decision place(Placement placement) { return {std::move(placement), {}, false}; }
  static Decision wait() { return {}; }
  static Decision reject() { return {{}, {}, true}; }
};

/// Chooses where a new request runs.
class PlacementPolicy : public Policy {
public:
  using Kind = PlacementPolicy;
  static constexpr const char* kind = "placement";

  virtual Decision place(const Request& request, const ClusterView& cluster) = 0;
};

/// The first candidate with the lowest key; to wait if there is none. Overloaded ones come last, the least so first.
template <class Key>
Decision place_at_lowest(const std::vector<Placement>& candidates, Key key) {
  if (candidates.empty()) return Decision::wait();
  const auto rank = [&](const Placement& candidate) {
    return std::pair(candidate.metrics.overload, std::invoke(key, candidate));
  };
  return Decision::place(*std::ranges::min_element(candidates, {}, rank));
}

/// Lower is better for the request's own objective; among equals, faster and then cheaper.
inline std::array<double, 4> preference(const Request& request, const ClusterView& cluster,
                                        const Placement& candidate) {
  return cluster.objective(request).rank(candidate.metrics);
}

/// Of the request's candidates, the one with the lowest key; among equals, the one that it prefers.
template <class Key>
Decision place_at_lowest(const Request& request, const ClusterView& cluster, Key key) {
  return place_at_lowest(cluster.candidates(request), [&](const Placement& candidate) {
    return std::pair(std::invoke(key, candidate), preference(request, cluster, candidate));
  });
}

/// The placement that the request prefers.
Decision place_at_best(const Request& request, const ClusterView& cluster);

}  // namespace kumosim
