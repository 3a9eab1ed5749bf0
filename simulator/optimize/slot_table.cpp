#include "optimize/slot_table.hpp"

#include <algorithm>

namespace kumosim {

std::vector<std::uint32_t> Circuit::path_to(std::uint32_t destination, const Topology& topology) const {
  // An arc is listed after the one that leads to it.
  std::vector<std::uint32_t> path;
  for (auto arc = arcs.rbegin(); arc != arcs.rend(); ++arc) {
    if (topology.head(*arc) != destination) continue;
    path.push_back(*arc);
    destination = topology.tail(*arc);
  }
  std::ranges::reverse(path);
  return path;
}

SlotTable::SlotTable(const Topology& topology, std::size_t slots)
    : topology_(&topology), words_((slots + 63) / 64), masks_(links() * words_, UINT64_MAX) {
  for (std::size_t link = 0; slots % 64 != 0 && link < links(); ++link)
    masks_[(link + 1) * words_ - 1] >>= 64 - slots % 64;
}

std::uint64_t SlotTable::free_ports(const SlotDemand& demand, std::size_t word) const {
  std::uint64_t mask = free(injection(demand.source), word);
  for (const std::uint32_t destination : demand.destinations) mask &= free(ejection(destination), word);
  return mask;
}

void SlotTable::take(const SlotDemand& demand, const Circuit& circuit) {
  for_each_link(demand, circuit,
                [&](std::size_t link) { masks_[link * words_ + circuit.slot / 64] &= ~(1ULL << circuit.slot % 64); });
}

std::size_t slots_used(const Circuits& circuits) {
  std::size_t slots = 0;
  for (const Circuit& circuit : circuits) slots = std::max<std::size_t>(slots, circuit.slot + 1);
  return slots;
}

}  // namespace kumosim
