#pragma once

#include <functional>
#include <optional>

#include "optimize/slot_table.hpp"

namespace kumosim {

using SlotRouter = std::function<std::optional<Circuits>(const SlotDemands&, SlotTable)>;

/// Routes along x, then y (on other shapes, by the first port that leads nearer), in the first free slot.
std::optional<Circuits> route_in_dimension_order(const SlotDemands& demands, SlotTable table);
/// The same with the demands in the order of their boards, however they are given: a router for each mirror image of a
/// grid, up to 16.
std::vector<SlotRouter> board_order_routers(const Topology& topology);
/// Routes the longest demands first, each in the first slot that has any shortest path free.
std::optional<Circuits> route_longest_first(const SlotDemands& demands, SlotTable table);
/// Lets demands take detours and push each other out of their slots until all have one, or the work is spent.
/// `start` holds a circuit for each demand, or is empty; those in slots that the table lacks are routed anew.
std::optional<Circuits> negotiate(const SlotDemands& demands, const SlotTable& table, const Circuits& start,
                                  double& work);
/// Runs a first-fit router on a fabric with as many slots as it wants.
Circuits route_with_any_slots(const Topology& topology, const SlotDemands& demands, const SlotRouter& router);

/// No routing needs fewer slots than this, by counting ports, hops and the links across cuts.
std::size_t count_slot_bound(const Topology& topology, const SlotDemands& demands);

struct SlotPlan {
  Circuits circuits;
  std::size_t lower_bound = 0;
};
/// As few slots as a fixed amount of search finds, with a proven bound.
SlotPlan minimise_slots(const Topology& topology, const SlotDemands& demands);

}  // namespace kumosim
