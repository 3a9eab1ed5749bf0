#pragma once

#include <map>
#include <optional>

#include "engine/control/following.hpp"

namespace kumosim {

/// Finds new places for the replicas of a deployment that do not run. Each takes the first of these that works: it is
/// mended where it is, or the placement policy places it anew. If none runs even then, the deployment becomes its
/// fallback, or its replicas are mended outside its limits. What is left stops once its work in progress has ended.
class Repair {
public:
  Repair(const ControlContext& context, const Serving& serving, Following& following);

  /// Takes note of what a replica has lost, which may have recovered by the time that it is repaired.
  void note(const change::Break& broken);
  /// Whether any replica got a place.
  bool repair(RequestId id);
  /// Makes a deployment that runs as its fallback what was asked for, if that fits.
  bool leave_fallback(RequestId id);
  void forget(RequestId id);

private:
  struct Damage {
    std::vector<DeviceId> lost;
    bool has_failure = false;  // otherwise only its source has moved
  };
  using ReplicaKey = std::pair<RequestId, std::size_t>;

  [[nodiscard]] std::vector<std::size_t> missing_replicas(RequestId id) const;
  bool mend(RequestId id, std::size_t replica, bool within_limits);
  bool reconnect_to_source(RequestId id, std::size_t replica);
  bool place_anew(RequestId id, std::size_t replica);
  bool place_whole(RequestId id, ApplicationId application);
  bool fall_back(RequestId id);
  void resettle(RequestId id, std::size_t replica, Replica to);
  void start_whole(RequestId id, ApplicationId application, Placement placement);
  [[nodiscard]] Replica still_loaded(RequestId id, std::size_t replica) const;

  ControlContext context_;
  Cluster& cluster_;
  const Serving& serving_;
  Following& following_;
  std::map<ReplicaKey, Damage> damage_;
  std::map<RequestId, Placement> before_fallback_;
};

/// A placement of one of a deployment's replicas alone.
Placement placement_of(const Deployment& deployment, std::size_t replica);

}  // namespace kumosim
