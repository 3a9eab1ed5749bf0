#include "policy/routing.hpp"

namespace kumosim {
namespace {

class DimensionOrder final : public RoutingPolicy {
public:
  std::optional<Circuits> route(const SlotDemands& demands, const SlotTable& free) override {
    return route_in_dimension_order(demands, free);
  }

  SlotPlan plan(const Topology& topology, const SlotDemands& demands) override {
    return {route_with_any_slots(topology, demands, route_in_dimension_order), count_slot_bound(topology, demands)};
  }
};

const Registered<DimensionOrder> dimension_order_routing("dimension-order", "Along x, then y, in the first free slot.");

}  // namespace
}  // namespace kumosim
