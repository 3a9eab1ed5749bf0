#pragma once

#include <map>
#include <set>

#include "engine/control/migrations.hpp"

namespace kumosim {

/// Sends replicas that have a task `at: source` after a source that has moved. All are planned together, and with the
/// room that moves are leaving, so that they can swap places. One that finds no room is stranded: it stops, and its
/// state stays where it was.
class Following {
public:
  Following(const ControlContext& context, Migrations& migrations) : context_(context), migrations_(migrations) {}

  /// Deals with those of the deployments that have a replica working away from its source.
  void follow(const std::set<RequestId>& deployments);
  [[nodiscard]] bool is_stranded(RequestId id) const { return stranded_.contains(id); }
  /// Has a stopped replica fetch its state to a place that has been found for it, if it has any to fetch.
  bool fetch_state(RequestId id, std::size_t replica, const Replica& to);
  /// Call after each change to a deployment.
  void note(const Deployment& deployment);

private:
  using ReplicaKey = std::pair<RequestId, std::size_t>;

  [[nodiscard]] std::vector<ReplicaKey> find_strays(const std::set<RequestId>& deployments) const;
  [[nodiscard]] bool has_just_tried(RequestId id) const;
  void submit(std::vector<Move> moves);

  ControlContext context_;
  Migrations& migrations_;
  std::map<RequestId, std::set<std::size_t>> stranded_;
  std::map<RequestId, double> last_tries_;
};

}  // namespace kumosim
