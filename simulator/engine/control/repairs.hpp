#pragma once

#include "engine/control/admission.hpp"

namespace kumosim {

/// Fails and recovers parts, moves sources, and finds new homes for the deployments that this hits.
class Repairs {
public:
  Repairs(const Scenario& scenario, const Execution::Context& context, Health& health, Cluster& cluster,
          Services& services, Migrations& migrations, Rounds& rounds, std::function<void()> room_freed,
          Outcome& outcome);

  /// Tries again, at the end of this instant, for deployments that are not as they should be.
  void retry_soon();
  /// A deployment started as its fallback, and should become what was asked for when it can.
  void watch(RequestId id) { unsettled_.insert(id); }
  /// A deployment holds nothing and needs a home.
  void stranded(RequestId id);
  /// Returns whether a recovery is still to come, and holds the run until it has.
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
  bool improve(RequestId id);
  bool leave_fallback(RequestId id);
  bool follow_source(RequestId id);
  bool replenish_spares(RequestId id);
  template <class Plan>
  std::optional<Placement> in_place_of(RequestId id, Plan plan);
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
  std::set<RequestId> unsettled_;  ///< down, on a fallback, outside its limits, or without a spare
  std::map<RequestId, Placement> before_fallback_;
  std::map<RequestId, double> last_followed_;
  std::size_t recoveries_due_ = 0;
  bool retry_planned_ = false;
  bool awaiting_ = false;
};

}  // namespace kumosim
