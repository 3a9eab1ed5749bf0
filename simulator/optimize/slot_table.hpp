#pragma once

#include <optional>
#include <vector>

#include "model/resources.hpp"
#include "model/topology.hpp"

namespace kumosim {

/// A board that sends the same words to one or more boards.
struct SlotDemand {
  std::uint32_t source = 0;
  SmallVector<std::uint32_t, 1> destinations;
};
using SlotDemands = std::vector<SlotDemand>;

/// A tree of arcs from a demand's source to its destinations, all in one slot.
struct Circuit {
  std::uint32_t slot = 0;
  std::vector<std::uint32_t> arcs;

  /// The arcs that lead to one destination, in order.
  [[nodiscard]] std::vector<std::uint32_t> path_to(std::uint32_t destination, const Topology& topology) const;
};
using Circuits = std::vector<Circuit>;

/// The slots that are free on each link. The links are the arcs, then each board's injection port, then each
/// board's ejection port.
class SlotTable {
public:
  /// With the first `slots` slots free everywhere.
  SlotTable(const Topology& topology, std::size_t slots);
  /// From `words` masks a link.
  SlotTable(const Topology& topology, std::size_t words, std::vector<std::uint64_t> masks)
      : topology_(&topology), words_(words), masks_(std::move(masks)) {}

  [[nodiscard]] const Topology& topology() const { return *topology_; }
  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] std::size_t links() const { return ejection(topology_->boards()); }
  [[nodiscard]] std::size_t injection(std::size_t board) const { return 2 * topology_->cables().size() + board; }
  [[nodiscard]] std::size_t ejection(std::size_t board) const { return injection(topology_->boards()) + board; }
  [[nodiscard]] std::uint64_t free(std::size_t link, std::size_t word) const { return masks_[link * words_ + word]; }
  /// The slots of one word that are free on all of a demand's ports.
  [[nodiscard]] std::uint64_t free_ports(const SlotDemand& demand, std::size_t word) const;
  void take(const SlotDemand& demand, const Circuit& circuit);

  template <class Visit>
  void for_each_link(const SlotDemand& demand, const Circuit& circuit, Visit visit) const {
    visit(injection(demand.source));
    for (const std::uint32_t arc : circuit.arcs) visit(arc);
    for (const std::uint32_t destination : demand.destinations) visit(ejection(destination));
  }

private:
  const Topology* topology_;
  std::size_t words_;
  std::vector<std::uint64_t> masks_;
};

std::size_t slots_used(const Circuits& circuits);

}  // namespace kumosim
