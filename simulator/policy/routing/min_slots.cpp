#include <bit>
#include <map>

#include "policy/routing.hpp"

namespace kumosim {
namespace {

bool ports_suffice(const SlotDemands& demands, const SlotTable& free) {
  std::map<std::size_t, int> wanted;
  for (const SlotDemand& demand : demands) free.for_each_link(demand, {}, [&](std::size_t port) { ++wanted[port]; });
  for (auto [port, count] : wanted) {
    for (std::size_t word = 0; word < free.words(); ++word) count -= std::popcount(free.free(port, word));
    if (count > 0) return false;
  }
  return true;
}

bool is_untouched(const SlotTable& table) {
  for (std::size_t cell = 0; cell < table.links() * table.words(); ++cell) {
    if (table.free(cell / table.words(), cell % table.words()) != table.free(0, 0)) return false;
  }
  return true;
}

class MinSlots final : public RoutingPolicy {
public:
  std::optional<Circuits> route(const SlotDemands& demands, const SlotTable& free) override {
    if (std::optional<Circuits> circuits = route_longest_first(demands, free)) return circuits;
    if (std::optional<Circuits> circuits = route_in_dimension_order(demands, free)) return circuits;
    const bool is_alone = is_untouched(free);
    for (const SlotRouter& router : is_alone ? board_order_routers(free.topology()) : std::vector<SlotRouter>()) {
      if (std::optional<Circuits> circuits = router(demands, free)) return circuits;
    }
    // A search that fails spends all it is given. Among other tenants, a job can wait and will ask again.
    const std::size_t steps_per_demand = is_alone ? 20'000 : 300;
    auto work = static_cast<double>(steps_per_demand * demands.size() + free.links() * free.words());
    return ports_suffice(demands, free) ? negotiate(demands, free, {}, work) : std::nullopt;
  }

  SlotPlan plan(const Topology& topology, const SlotDemands& demands) override {
    return minimise_slots(topology, demands);
  }
};

const Registered<MinSlots> min_slots_routing("min-slots",
                                             "Searches paths and slots together, with detours, for the fewest slots.");

}  // namespace
}  // namespace kumosim
