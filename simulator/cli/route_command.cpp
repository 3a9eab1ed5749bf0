#include <fmt/format.h>

#include "cli/commands.hpp"
#include "core/output_folder.hpp"
#include "input/tables/cabling.hpp"
#include "input/tables/flow_list.hpp"
#include "policy/routing.hpp"
#include "results/summary.hpp"
#include "results/tables/switch_tables.hpp"

namespace kumosim {
namespace {

Cabling cabling_from(const Arguments& arguments) {
  std::optional<Topology> topology;
  if (!arguments.topology.empty()) topology = make_topology(arguments.topology);
  if (!arguments.cabling.empty()) return load_cabling(arguments.cabling, topology);
  if (!topology) throw ValueError("route needs --topology or --cabling");
  return {*topology, topology->usual_ports()};
}

}  // namespace

int route_command(const Arguments& arguments) {
  const Cabling cabling = cabling_from(arguments);
  const Topology& topology = cabling.topology;
  topology.check_ports(arguments.ports.value_or(unlimited));
  const std::unique_ptr<RoutingPolicy> policy = Registry<RoutingPolicy>::make({arguments.routing, {}});
  const FlowList flows = load_flows(arguments.file, topology.boards());
  const fs::path target = output_path(arguments, "-route");
  std::vector<std::string> names{"summary.json", "circuits.csv"};
  if (arguments.tables) names.insert(names.end(), {"ports.csv", "flow_slots.csv", "tables/board-[0-9]*.json"});
  OutputFolder folder(target, "route", names);
  folder.check_not_replaced(arguments.file);
  folder.check_not_replaced(arguments.cabling);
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
  if (arguments.tables) write_switch_tables(routed, cabling.ports, folder.path());
  folder.commit();
  fmt::print("{} flows take {} slots; {}\nResults are in {}\n", flows.demands.size(), routed.slots(),
             routed.slots() == bound ? "no routing needs fewer" : fmt::format("no routing needs fewer than {}", bound),
             (target / "").string());
  return 0;
}

}  // namespace kumosim
