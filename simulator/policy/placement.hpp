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

/// The first candidate with the lowest key; to wait if there is none.
template <class Key>
Decision place_at_lowest(const std::vector<Placement>& candidates, Key key) {
  if (candidates.empty()) return Decision::wait();
  return Decision::place(*std::ranges::min_element(candidates, {}, key));
}

/// The candidate that is best for the request's own objective; among equals, the fastest and then the cheapest.
Decision place_at_best(const Request& request, const ClusterView& cluster);

}  // namespace kumosim
