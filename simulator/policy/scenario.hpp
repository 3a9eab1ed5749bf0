#pragma once

#include <memory>
#include <vector>

#include "policy/dispatch.hpp"
#include "policy/queue.hpp"
#include "policy/queue_order.hpp"
#include "policy/reconfiguration.hpp"

namespace kumosim {

/// When rounds of reconfiguration run. With no trigger at all there is one, after the last request.
struct RoundTriggers {
  std::size_t after = 0;
  std::size_t every = 0;
  std::size_t window = unlimited;
  double period = 0;
  bool on_departure = false;
  bool on_rejection = false;
  bool on_failure = false;
};

/// What becomes of a deployment whose room a request of a higher priority needs.
enum class Preempt : std::uint8_t { none, requeue, drop };

struct Policies {
  Reach reach = Reach::automatic;
  std::unique_ptr<PlacementPolicy> placement;
  std::unique_ptr<ReconfigurationPolicy> reconfiguration;
  std::unique_ptr<QueuePolicy> queue;
  std::unique_ptr<OrderPolicy> queue_order;
  Preempt preemption = Preempt::none;
  std::unique_ptr<RoutingPolicy> routing;
  std::vector<std::shared_ptr<MappingPolicy>> mapping;    ///< by declared application
  std::vector<std::unique_ptr<DispatchPolicy>> dispatch;  ///< by declared application
  RoundTriggers triggers;
  RoundSettings round;
  std::shared_ptr<Planner::Memory> memory = Planner::new_memory();

  [[nodiscard]] Planner::Policies for_planner() const {
    Planner::Policies chosen{reach, {}, routing.get(), memory};
    for (const auto& policy : mapping) chosen.mapping.push_back(policy.get());
    return chosen;
  }
};

/// Parts that fail once at a stated time, or each on its own again and again.
struct FailurePlan {
  std::vector<Part> parts;
  double at = infinity;
  Distribution time_between = Distribution::constant(infinity);
  Distribution repair = Distribution::constant(infinity);
};

struct SimulationSettings {
  std::uint64_t seed = 1;
  double duration = infinity;
  double warm_up = 0;
  Network network = Network::fair;
  bool shortcuts = true;

  /// Whether the statistics of requests cover it. One that has no lifetime is there in the window whenever it came.
  [[nodiscard]] bool counts(const Request& request) const {
    return (request.lifetime == infinity && !request.until_done) || !is_before(request.arrival, warm_up);
  }
};

/// All that a run needs. Policies keep state, so a scenario runs once.
struct Scenario {
  Platform platform;
  Workload workload;
  Policies policies;
  std::vector<FailurePlan> failures;
  SimulationSettings settings;
};

}  // namespace kumosim
