#include <algorithm>
#include <cmath>
#include <map>

#include "optimize/mip.hpp"
#include "optimize/slot_routing.hpp"

namespace kumosim {
namespace {

std::size_t arc_count(const Topology& topology) { return 2 * topology.cables().size(); }

/// Makes the columns from `first` on, one an arc, a flow that takes `supply` out of each board.
void conserve(Mip& mip, const Topology& topology, std::size_t first,
              const std::function<void(std::size_t, Mip::Terms&, double&)>& supply) {
  for (std::size_t board = 0; board < topology.vertices(); ++board) {
    Mip::Terms terms;
    for (const Topology::Arc& arc : topology.arcs_from(board))
      terms.insert(terms.end(), {{first + arc.id, 1}, {first + (arc.id ^ 1U), -1}});
    double amount = 0;
    supply(board, terms, amount);
    mip.add_row(std::move(terms), amount, amount);
  }
}

/// The least load on the busiest arc if circuits could be split at will. A multicast counts as one of its branches.
std::size_t flow_bound(const Topology& topology, const SlotDemands& demands) {
  constexpr std::size_t most_columns = 4000;
  std::map<std::uint32_t, std::vector<double>> supplies;
  for (const SlotDemand& demand : demands) {
    std::vector<double>& supply = supplies.try_emplace(demand.source, topology.vertices()).first->second;
    ++supply[demand.source];
    --supply[demand.destinations[0]];
  }
  if (supplies.size() * arc_count(topology) > most_columns) return 0;
  Mip mip;
  std::vector<Mip::Terms> loads(arc_count(topology), {{mip.add_real(1, infinity), -1}});
  for (const auto& entry : supplies) {
    const std::size_t first = mip.columns();
    for (Mip::Terms& load : loads) load.push_back({mip.add_real(0, infinity), 1});
    conserve(mip, topology, first,
             [&](std::size_t board, Mip::Terms&, double& amount) { amount = entry.second[board]; });
  }
  for (Mip::Terms& load : loads) mip.add_row(std::move(load), -infinity, 0);
  double work = 2e7;
  return static_cast<std::size_t>(std::max(0.0, std::ceil(mip.solve(work).bound - 1e-6)));
}

/// Follows the chosen arcs from the source, leaving out any loops.
std::vector<std::uint32_t> read_path(const Topology& topology, const SlotDemand& demand, std::vector<double> used) {
  std::vector<std::uint32_t> path;
  for (std::size_t at = demand.source; at != demand.destinations[0];) {
    const Topology::Arc arc =
        *std::ranges::find_if(topology.arcs_from(at), [&](const Topology::Arc& a) { return used[a.id] > 0.5; });
    used[arc.id] = 0;
    path.push_back(arc.id);
    at = arc.to;
    path.erase(std::ranges::find_if(path, [&](std::uint32_t earlier) { return topology.tail(earlier) == at; }),
               path.end());
  }
  return path;
}

/// Asks GLPK whether one slot fewer is enough, for small unicast problems. Returns whether it could tell.
bool decide_one_fewer(const Topology& topology, const SlotDemands& demands, SlotPlan& plan) {
  constexpr std::size_t most_columns = 3000;
  const std::size_t slots = slots_used(plan.circuits) - 1;
  const std::size_t block = 1 + arc_count(topology);  // whether the demand takes the slot, then its arcs in it
  if (demands.size() * slots * block > most_columns ||
      std::ranges::any_of(demands, [](auto& d) { return d.destinations.size() > 1; }))
    return false;
  const SlotTable table(topology, slots);
  Mip mip;
  std::vector<Mip::Terms> users(slots * table.links());
  for (std::size_t index = 0; index < demands.size(); ++index) {
    const SlotDemand& demand = demands[index];
    Mip::Terms one_slot;
    for (std::size_t slot = 0; slot < slots; ++slot) {
      const std::size_t taken = mip.add_integer(0, slot <= index ? 1 : 0);  // slots are interchangeable
      one_slot.push_back({taken, 1});
      table.for_each_link(demand, {}, [&](std::size_t port) {
        users[slot * table.links() + port].push_back({taken, 1});
      });
      for (std::size_t arc = 0; arc + 1 < block; ++arc)
        users[slot * table.links() + arc].push_back({mip.add_integer(0, 1), 1});
      conserve(mip, topology, taken + 1, [&](std::size_t board, Mip::Terms& terms, double&) {
        if (board == demand.source) terms.push_back({taken, -1});
        if (board == demand.destinations[0]) terms.push_back({taken, 1});
      });
    }
    mip.add_row(std::move(one_slot), 1, 1);
  }
  for (Mip::Terms& terms : users) mip.add_row(std::move(terms), -infinity, 1);
  double work = 5e6;
  const Mip::Result result = mip.solve(work);
  if (result.status == Mip::Status::infeasible) plan.lower_bound = slots + 1;
  for (std::size_t taken = 0; taken < result.values.size(); taken += block) {
    if (result.values[taken] < 0.5) continue;
    const std::size_t index = taken / block / slots;
    const double* arcs = &result.values[taken + 1];
    plan.circuits[index] = {static_cast<std::uint32_t>(taken / block % slots),
                            read_path(topology, demands[index], {arcs, arcs + block - 1})};
  }
  return result.status == Mip::Status::infeasible || !result.values.empty();
}

}  // namespace

SlotPlan minimise_slots(const Topology& topology, const SlotDemands& demands) {
  SlotPlan plan{route_with_any_slots(topology, demands, route_in_dimension_order), count_slot_bound(topology, demands)};
  const auto open = [&] { return slots_used(plan.circuits) > plan.lower_bound; };
  std::vector<SlotRouter> others = board_order_routers(topology);
  others.insert(others.begin(), route_longest_first);
  for (const SlotRouter& router : others) {
    if (!open()) return plan;
    Circuits other = route_with_any_slots(topology, demands, router);
    if (slots_used(other) < slots_used(plan.circuits)) plan.circuits = std::move(other);
  }
  // Up to half a second of search, or a few seconds for thousands of flows.
  double work = demands.size() > 3000 ? 1e8 : std::clamp(6e4 * static_cast<double>(demands.size()), 2e6, 2e7);
  while (open()) {
    std::optional<Circuits> fewer =
        negotiate(demands, SlotTable(topology, slots_used(plan.circuits) - 1), plan.circuits, work);
    if (!fewer) break;
    plan.circuits = std::move(*fewer);
  }
  if (open()) plan.lower_bound = std::max(plan.lower_bound, flow_bound(topology, demands));
  while (open() && decide_one_fewer(topology, demands, plan)) {
  }
  return plan;
}

}  // namespace kumosim
