#pragma once

#include "engine/admission.hpp"

namespace kumosim {

/// Fails and recovers parts, moves sources, and finds new homes for the deployments that this hits.
class Repairs {
public:
  Repairs(const Scenario& scenario, const Execution::Context& context, Health& health, Cluster& cluster,
          Services& services, Migrations& migrations, Rounds& rounds, std::function<void()> room_freed,
          Outcome& outcome);

  /// Tries again, at the end of this instant, for deployments that are down or on their fallback.
  void retry_soon();
  /// A deployment holds nothing and needs a home.
  void stranded(RequestId id);
  /// Stops new failures. Returns whether a recovery is still to come, and holds the run until it has.
  bool await_recovery();
  /// Counts those that are down at the end as lost.
  void close();

private:
  struct Hazard {
    const FailurePlan* plan;
    Part part;
    Random random;
    std::size_t record = 0;
  };

  void fail(std::uint64_t hazard);
  void recover(std::uint64_t hazard);
  void set_health(const Part& part, bool failed);
  bool rehome(RequestId id, bool was_serving);
  bool place_anew(RequestId id, ApplicationId application, const Placement& before);
  void resettle(RequestId id, Placement placement, const Placement& before);
  void retry();
  void leave_fallback(RequestId id);
  void replenish_spares(RequestId id);
  void move_source(std::uint64_t index);

  const Scenario& scenario_;
  Execution::Context context_;
  Agenda& agenda_;
  Health& health_;
  Cluster& cluster_;
  Services& services_;
  Migrations& migrations_;
  Rounds& rounds_;
  std::function<void()> room_freed_;
  Outcome& outcome_;
  std::vector<Hazard> hazards_;
  std::set<RequestId> homeless_;  ///< down, on a fallback, or without a spare
  std::map<RequestId, Placement> before_fallback_;
  std::size_t recoveries_due_ = 0;
  bool retry_planned_ = false;
  bool winding_down_ = false;
  bool awaiting_ = false;
};

}  // namespace kumosim
