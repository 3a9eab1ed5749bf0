#pragma once

#include "optimize/slot_routing.hpp"
#include "policy/registry.hpp"

namespace kumosim {

/// Finds circuits on an STDM fabric.
class RoutingPolicy : public Policy {
public:
  using Kind = RoutingPolicy;
  static constexpr const char* kind = "routing";

  /// A circuit for each demand in the free slots, or nothing. Circuits that are running are never touched.
  virtual std::optional<Circuits> route(const SlotDemands& demands, const SlotTable& free) = 0;
  /// Circuits on an empty fabric that has as many slots as they need.
  virtual SlotPlan plan(const Topology& topology, const SlotDemands& demands) = 0;
};

}  // namespace kumosim
