#include "results/tables/switch_tables.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/csv.hpp"
#include "core/error.hpp"
#include "model/platform_spec.hpp"

namespace kumosim {

void write_circuits(const RoutedFlows& routed, const fs::path& folder) {
  std::vector<std::string> columns{"source", "destination", "slot", "path"};
  if (routed.lanes > 1) columns.emplace_back("lane");
  CsvWriter table(folder / "circuits.csv", columns);
  for (std::size_t i = 0; i < routed.demands.size(); ++i) {
    const Circuit& circuit = routed.circuits[i];
    for (const std::uint32_t destination : routed.demands[i].destinations) {
      std::string path = std::to_string(routed.demands[i].source);
      for (const std::uint32_t arc : circuit.path_to(destination, routed.topology))
        path += " " + std::to_string(routed.topology.head(arc));
      table.cell(std::size_t{routed.demands[i].source})
          .cell(std::size_t{destination})
          .cell(circuit.slot / routed.lanes)
          .cell(path);
      if (routed.lanes > 1) table.cell(circuit.slot % routed.lanes);
      table.end_row();
    }
  }
  table.close();
}

void write_switch_tables(const RoutedFlows& routed, const std::vector<std::size_t>& port_of, const fs::path& folder) {
  constexpr std::size_t most_switches = 4;
  const Topology& topology = routed.topology;
  const std::size_t slots = std::max<std::size_t>(routed.slots(), 1);
  if (slots > Stdm::most_slots || routed.lanes > most_switches) {
    throw InputError(
        {}, fmt::format("a board's table holds at most {} slots and {} lanes, but these flows need {} slots on {}",
                        Stdm::most_slots, most_switches, slots, routed.lanes));
  }
  // Port 0 is the board itself. An arc leaves by the port of its tail, and arrives at the port of its reverse.
  const std::size_t ports = 1 + (port_of.empty() ? 0 : std::ranges::max(port_of));
  CsvWriter cabling(folder / "ports.csv", {"board", "port", "peer_board", "peer_port"});
  for (std::size_t arc = 0; arc < port_of.size(); ++arc)
    cabling.row(std::size_t{topology.tail(arc)}, port_of[arc], std::size_t{topology.head(arc)}, port_of[arc ^ 1U]);
  cabling.close();

  const std::size_t all_slots = slots * routed.lanes;
  std::vector<std::size_t> inputs(topology.vertices() * ports * all_slots, ports);  // `ports` marks an idle slot
  std::vector<std::size_t> arrival_port(topology.vertices());
  CsvWriter map(folder / "flow_slots.csv", {"flow", "source", "lane", "slot"});
  for (std::size_t i = 0; i < routed.demands.size(); ++i) {
    const Circuit& circuit = routed.circuits[i];
    const auto feed = [&](std::size_t board, std::size_t port) {
      inputs[(board * ports + port) * all_slots + circuit.slot] = arrival_port[board];
    };
    arrival_port[routed.demands[i].source] = 0;
    for (const std::uint32_t arc : circuit.arcs) {
      feed(topology.tail(arc), port_of[arc]);
      arrival_port[topology.head(arc)] = port_of[arc ^ 1U];
    }
    for (const std::uint32_t destination : routed.demands[i].destinations) feed(destination, 0);
    map.row(routed.names[i], std::size_t{routed.demands[i].source}, circuit.slot % routed.lanes,
            circuit.slot / routed.lanes);
  }
  map.close();

  fs::create_directory(folder / "tables");
  for (std::size_t board = 0; board < topology.vertices(); ++board) {
    nlohmann::ordered_json json{{"ports", ports}, {"slots", slots}, {"switches", routed.lanes}};
    for (std::size_t cell = 0; cell < ports * all_slots; ++cell) {
      json["table"][fmt::format("switch{}", cell % routed.lanes)][fmt::format("port{}", cell / all_slots)]
          [fmt::format("slot{}", cell % all_slots / routed.lanes)] = inputs[board * ports * all_slots + cell];
    }
    write_file(folder / "tables" / fmt::format("board-{}.json", board), json.dump(1) + "\n");
  }
}

}  // namespace kumosim
