#include <algorithm>
#include <bit>
#include <numeric>

#include "optimize/slot_routing.hpp"

namespace kumosim {
namespace {

Topology::Arc next_in_dimension_order(const Topology& topology, std::size_t at, std::size_t destination) {
  Topology::Arc best{};
  std::size_t best_rank = SIZE_MAX;
  for (const Topology::Arc& arc : topology.arcs_from(at)) {
    if (topology.distance(arc.to, destination) >= topology.distance(at, destination)) continue;
    const std::size_t rank = topology.grid().sizes.empty() ? 0 : topology.heading(arc.id);
    if (rank >= best_rank) continue;
    best = arc;
    best_rank = rank;
  }
  return best;
}

std::optional<Circuit> first_fit_in_dimension_order(const SlotDemand& demand, const SlotTable& table) {
  const Topology& topology = table.topology();
  Circuit circuit;
  for (const std::uint32_t destination : demand.destinations) {
    // A branch leaves the tree at the last board of its path that the tree already reaches.
    const std::size_t tree = circuit.arcs.size();
    for (std::size_t at = demand.source; at != destination;) {
      const Topology::Arc arc = next_in_dimension_order(topology, at, destination);
      const auto reaches = [&](std::uint32_t known) { return topology.head(known) == arc.to; };
      circuit.arcs.push_back(arc.id);
      if (std::any_of(circuit.arcs.begin(), circuit.arcs.begin() + static_cast<std::ptrdiff_t>(tree), reaches))
        circuit.arcs.resize(tree);
      at = arc.to;
    }
  }
  for (std::size_t word = 0; word < table.words(); ++word) {
    std::uint64_t mask = UINT64_MAX;
    table.for_each_link(demand, circuit, [&](std::size_t link) { mask &= table.free(link, word); });
    if (mask == 0) continue;
    circuit.slot = static_cast<std::uint32_t>(64 * word + static_cast<std::size_t>(std::countr_zero(mask)));
    return circuit;
  }
  return {};
}

/// Searches all shortest paths in 64 slots at a time.
class ShortestFit {
public:
  explicit ShortestFit(const SlotTable& table)
      : table_(table), topology_(table.topology()), open_(topology_.vertices()), seen_(topology_.vertices()) {}

  std::optional<Circuit> find(const SlotDemand& demand) {
    if (demand.destinations.size() > 1) return first_fit_in_dimension_order(demand, table_);
    destination_ = demand.destinations[0];
    for (word_ = 0; word_ < table_.words(); ++word_) {
      ++search_;
      std::uint64_t mask = table_.free_ports(demand, word_);
      if (mask != 0) mask &= open_from(demand.source);
      if (mask == 0) continue;
      const auto bit = static_cast<std::size_t>(std::countr_zero(mask));
      return Circuit{static_cast<std::uint32_t>(64 * word_ + bit), walk(demand.source, 1ULL << bit)};
    }
    return {};
  }

private:
  [[nodiscard]] bool leads_nearer(std::size_t at, const Topology::Arc& arc) const {
    return topology_.distance(arc.to, destination_) < topology_.distance(at, destination_);
  }

  /// The slots in which a shortest path from this board is free.
  std::uint64_t open_from(std::size_t at) {
    if (at == destination_) return UINT64_MAX;
    if (seen_[at] == search_) return open_[at];
    std::uint64_t mask = 0;
    for (const Topology::Arc& arc : topology_.arcs_from(at)) {
      if (leads_nearer(at, arc) && table_.free(arc.id, word_) != 0)
        mask |= table_.free(arc.id, word_) & open_from(arc.to);
    }
    seen_[at] = search_;
    return open_[at] = mask;
  }

  /// Goes straight on where it can, since a path with few turns leaves long runs free for others.
  std::vector<std::uint32_t> walk(std::size_t at, std::uint64_t slot) {
    std::vector<std::uint32_t> arcs;
    for (std::size_t heading = 0; at != destination_;) {
      Topology::Arc chosen{0, UINT32_MAX};
      for (const Topology::Arc& arc : topology_.arcs_from(at)) {
        const bool usable =
            leads_nearer(at, arc) && (table_.free(arc.id, word_) & slot) != 0 && (open_from(arc.to) & slot) != 0;
        if (usable && (chosen.to == UINT32_MAX || arc.to - at == heading)) chosen = arc;
      }
      arcs.push_back(chosen.id);
      heading = chosen.to - at;
      at = chosen.to;
    }
    return arcs;
  }

  const SlotTable& table_;
  const Topology& topology_;
  std::vector<std::uint64_t> open_;
  std::vector<std::size_t> seen_;
  std::size_t search_ = 0;
  std::size_t word_ = 0;
  std::size_t destination_ = 0;
};

/// A board's number once those dimensions of its grid are turned round whose bits are set.
std::size_t mirror_image(const Topology& topology, std::size_t board, std::size_t mirrored) {
  std::size_t image = 0;
  std::size_t stride = 1;
  for (const std::size_t size : topology.grid().sizes) {
    const std::size_t place = board / stride % size;
    image += stride * (mirrored % 2 == 1 ? size - 1 - place : place);
    stride *= size;
    mirrored /= 2;
  }
  return image;
}

/// Gives each demand the circuit that `find` has for it in what the others have left. Lower keys come first, and equal
/// ones in the order given.
template <class Key, class Find>
std::optional<Circuits> first_fit(const SlotDemands& demands, SlotTable& table, Key key, Find find) {
  std::vector<std::size_t> order(demands.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return key(demands[i]); });
  Circuits circuits(demands.size());
  for (const std::size_t i : order) {
    std::optional<Circuit> circuit = find(demands[i]);
    if (!circuit) return {};
    circuits[i] = std::move(*circuit);
    table.take(demands[i], circuits[i]);
  }
  return circuits;
}

std::optional<Circuits> route_in_board_order(const SlotDemands& demands, SlotTable table, std::size_t mirrored) {
  const auto boards = [&](const SlotDemand& demand) {
    return std::pair(mirror_image(table.topology(), demand.source, mirrored),
                     mirror_image(table.topology(), demand.destinations[0], mirrored));
  };
  return first_fit(demands, table, boards,
                   [&](const SlotDemand& demand) { return first_fit_in_dimension_order(demand, table); });
}

}  // namespace

std::vector<SlotRouter> board_order_routers(const Topology& topology) {
  constexpr std::size_t most_mirrors = 4;
  const std::size_t axes = topology.grid().sizes.size();
  std::vector<SlotRouter> routers;
  for (std::size_t mirrored = 0; axes > 0 && mirrored < 1U << std::min(axes, most_mirrors); ++mirrored) {
    routers.emplace_back([mirrored](const SlotDemands& demands, SlotTable table) {
      return route_in_board_order(demands, std::move(table), mirrored);
    });
  }
  return routers;
}

std::optional<Circuits> route_in_dimension_order(const SlotDemands& demands, SlotTable table) {
  Circuits circuits;
  for (const SlotDemand& demand : demands) {
    std::optional<Circuit> circuit = first_fit_in_dimension_order(demand, table);
    if (!circuit) return {};
    table.take(demand, circuits.emplace_back(std::move(*circuit)));
  }
  return circuits;
}

std::optional<Circuits> route_longest_first(const SlotDemands& demands, SlotTable table) {
  const auto shortness = [&](const SlotDemand& demand) {
    const std::size_t hops = table.topology().distance(demand.source, demand.destinations[0]);
    return std::pair(-std::ssize(demand.destinations), -static_cast<std::ptrdiff_t>(hops));
  };
  ShortestFit search(table);
  return first_fit(demands, table, shortness, [&](const SlotDemand& demand) { return search.find(demand); });
}

Circuits route_with_any_slots(const Topology& topology, const SlotDemands& demands, const SlotRouter& router) {
  for (std::size_t slots = 64;; slots *= 4) {
    if (std::optional<Circuits> circuits = router(demands, SlotTable(topology, slots))) return std::move(*circuits);
  }
}

}  // namespace kumosim
