#pragma once

#include <set>

#include "engine/control/migrations.hpp"
#include "engine/resources/meters.hpp"

namespace kumosim {

/// Fails and recovers parts, and marks the replicas that this breaks. It is the only writer of Health.
class Failures {
public:
  Failures(const ControlContext& context, Health& health, Migrations& migrations, Observer& observer);

  /// Infinity if no part that is down will come back.
  [[nodiscard]] double next_recovery() const { return recoveries_.empty() ? infinity : recoveries_.begin()->first; }
  void measure(Usage& usage) const { downtimes_.measure(context_.agenda.now(), usage); }

private:
  /// One part that one plan makes fail.
  struct Hazard {
    const FailurePlan* plan;
    Part part;
    Random random;
    std::size_t record = 0;
    double recovers_at = infinity;
  };

  void plan_failure(std::uint32_t hazard);
  void fail(std::uint32_t hazard);
  void recover(std::uint32_t hazard);
  void set_health(const Part& part, bool failed);
  std::size_t break_replicas();

  ControlContext context_;
  Health& health_;
  Migrations& migrations_;
  Observer& observer_;
  Downtimes downtimes_;
  std::vector<Hazard> hazards_;
  std::set<std::pair<double, std::uint32_t>> recoveries_;
};

}  // namespace kumosim
