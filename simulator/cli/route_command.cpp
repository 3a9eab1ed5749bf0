#include <fmt/format.h>

#include "cli/commands.hpp"
#include "core/output_folder.hpp"
#include "input/tables/flow_list.hpp"
#include "policy/routing.hpp"
#include "results/summary.hpp"
#include "results/tables/switch_tables.hpp"

namespace kumosim {

int route_command(const Arguments& arguments) {
  const Topology topology = make_topology(arguments.topology);
  topology.check_ports(arguments.ports.value_or(unlimited));
  const std::unique_ptr<RoutingPolicy> policy = Registry<RoutingPolicy>::make({arguments.routing, {}});
  const FlowList flows = load_flows(arguments.file, topology.boards());
  const fs::path target = output_path(arguments, "-route");
  OutputFolder folder(target, "route");
  const SlotPlan plan = policy->plan(topology, flows.demands);
  const RoutedFlows routed{topology, flows.demands, flows.names, plan.circuits, arguments.lanes};
  const std::size_t bound = (plan.lower_bound + arguments.lanes - 1) / arguments.lanes;
  if (const std::size_t most = arguments.max_slots.value_or(unlimited); routed.slots() > most) {
    throw ValueError(fmt::format("these flows take {} slots, and no routing needs fewer than {}, but the limit is {}",
                                 routed.slots(), bound, most));
  }
  Summary summary;
  summary.add("slots", routed.slots());
  summary.add("lower_bound", bound);
  summary.add("flows", flows.demands.size());
  summary.add("lanes", arguments.lanes);
  write_file(folder.path() / "summary.json", summary.json());
  write_circuits(routed, folder.path());
  if (arguments.tables) write_switch_tables(routed, folder.path());
  folder.commit();
  fmt::print("{} flows take {} slots; {}\nResults are in {}\n", flows.demands.size(), routed.slots(),
             routed.slots() == bound ? "no routing needs fewer" : fmt::format("no routing needs fewer than {}", bound),
             (target / "").string());
  return 0;
}

}  // namespace kumosim
