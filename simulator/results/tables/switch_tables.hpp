#pragma once

#include "core/files.hpp"
#include "optimize/slot_table.hpp"

namespace kumosim {

/// Circuits on an empty fabric. Circuit slot s is slot s / lanes of lane s % lanes.
struct RoutedFlows {
  const Topology& topology;
  const SlotDemands& demands;
  const std::vector<std::string>& names;
  const Circuits& circuits;
  std::size_t lanes;

  [[nodiscard]] std::size_t slots() const { return (slots_used(circuits) + lanes - 1) / lanes; }
};

void write_circuits(const RoutedFlows& routed, const fs::path& folder);
/// Writes each board's table in the board agent's JSON, the flow-to-slot map, and what each port is cabled to.
/// `port_of` gives the port that each arc leaves by. Throws InputError if the format cannot hold them.
void write_switch_tables(const RoutedFlows& routed, const std::vector<std::size_t>& port_of, const fs::path& folder);

}  // namespace kumosim
