#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "core/random.hpp"
#include "optimize/slot_routing.hpp"

namespace kumosim {
namespace {

/// A demand takes its cheapest tree and evicts whoever is on it. A slot of a link grows dearer each time it is fought
/// over, which sends those who have a choice elsewhere.
class Negotiation {
public:
  Negotiation(const SlotDemands& demands, const SlotTable& table)
      : demands_(demands), table_(table), topology_(table.topology()), circuits_(demands.size()) {
    for (std::size_t word = 0; word < table.words(); ++word) {
      std::uint64_t usable = 0;
      for (const SlotDemand& demand : demands) usable |= table.free_ports(demand, word);
      for (; usable != 0; usable &= usable - 1)
        slots_.push_back(static_cast<std::uint32_t>(64 * word) + static_cast<std::uint32_t>(std::countr_zero(usable)));
    }
    cells_.resize(slots_.size() * table.links());
    auto next = cells_.begin();
    for (const std::uint32_t slot : slots_) {
      for (std::size_t link = 0; link < links_; ++link)
        next++->owner = (table.free(link, slot / 64) >> slot % 64 & 1U) == 0 ? blocked : vacant;
    }
    visits_.resize(slots_.size() * topology_.vertices());
  }

  std::optional<Circuits> run(const Circuits& start, double& work) {
    for (std::uint32_t i = 0; i < demands_.size(); ++i) {
      const auto slot = start.empty() ? slots_.end() : std::ranges::find(slots_, start[i].slot);
      if (slot == slots_.end()) {
        homeless_.push_back(i);
      } else {
        settle(i, {static_cast<std::uint32_t>(slot - slots_.begin()), start[i].arcs});
      }
    }
    work -= static_cast<double>(cells_.size()) / 8;
    for (; !homeless_.empty(); homeless_.pop_front()) {
      std::optional<Circuit> circuit = work > 0 ? cheapest_tree(demands_[homeless_.front()]) : std::nullopt;
      work -= static_cast<double>(std::exchange(steps_, 0));
      if (!circuit) return {};
      settle(homeless_.front(), std::move(*circuit));
    }
    for (Circuit& circuit : circuits_) circuit.slot = slots_[circuit.slot];
    return std::move(circuits_);
  }

private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  static constexpr std::uint32_t blocked = UINT32_MAX - 1;
  static constexpr std::uint64_t impassable = 1ULL << 30;
  static constexpr std::uint32_t hop_cost = 16;
  static constexpr std::uint32_t eviction_cost = 32;

  struct Cell {
    std::uint32_t owner = vacant;
    std::uint32_t fights = 0;
  };
  struct Visit {
    std::uint32_t search = 0;
    std::uint32_t cost = 0;
    std::uint32_t arc = 0;
  };

  Cell& cell(std::size_t slot, std::size_t link) { return cells_[slot * links_ + link]; }

  /// `via` is the holder of the link before: following one circuit evicts it only once.
  static std::uint64_t toll(const Cell& cell, std::uint32_t via = vacant) {
    if (cell.owner == blocked) return impassable;
    return cell.fights + (cell.owner == vacant || cell.owner == via ? 0 : eviction_cost + cell.fights);
  }

  void settle(std::uint32_t index, Circuit circuit) {
    table_.for_each_link(demands_[index], circuit, [&](std::size_t link) {
      Cell& taken = cell(circuit.slot, link);
      if (const std::uint32_t evicted = taken.owner; evicted != vacant) {
        ++taken.fights;
        table_.for_each_link(demands_[evicted], circuits_[evicted],
                             [&](std::size_t held) { cell(circuit.slot, held).owner = vacant; });
        homeless_.push_back(evicted);
      }
      taken.owner = index;
    });
    circuits_[index] = std::move(circuit);
  }

  void reach(std::size_t slot, std::size_t board, std::uint64_t cost, std::uint32_t arc, std::size_t target) {
    const std::size_t state = slot * topology_.vertices() + board;
    Visit& visit = visits_[state];
    ++steps_;
    if (cost >= impassable || (visit.search == search_ && visit.cost <= cost)) return;
    visit = {search_, static_cast<std::uint32_t>(cost), arc};
    // Among equal estimates the nearest goes first, then one at random.
    const std::uint64_t left = topology_.distance(board, target);
    frontier_.emplace_back((cost + hop_cost * left) << 32U | left << 16U | (random_() & 0xffffU),
                           static_cast<std::uint32_t>(state));
    std::ranges::push_heap(frontier_, std::greater{}, &Entry::first);
  }

  /// A* from the states that have been reached. Adds the path to the tree and sets the tree's slot.
  bool extend(Circuit& tree, std::size_t target) {
    while (!frontier_.empty()) {
      std::ranges::pop_heap(frontier_, std::greater{}, &Entry::first);
      const auto [key, state] = frontier_.back();
      frontier_.pop_back();
      const std::size_t slot = state / topology_.vertices();
      const std::size_t board = state % topology_.vertices();
      const Visit visit = visits_[state];
      if (key >> 32U > visit.cost + hop_cost * topology_.distance(board, target)) continue;
      if (board == target) {
        tree.slot = static_cast<std::uint32_t>(slot);
        const auto branch = static_cast<std::ptrdiff_t>(tree.arcs.size());
        for (std::uint32_t arc = visit.arc; arc != vacant;
             arc = visits_[slot * topology_.vertices() + topology_.tail(arc)].arc)
          tree.arcs.push_back(arc);
        std::reverse(tree.arcs.begin() + branch, tree.arcs.end());
        return true;
      }
      const std::uint32_t via = visit.arc == vacant ? vacant : cell(slot, visit.arc).owner;
      for (const Topology::Arc& arc : topology_.arcs_from(board))
        reach(slot, arc.to, visit.cost + hop_cost + toll(cell(slot, arc.id), via), arc.id, target);
    }
    return false;
  }

  void begin_search() {
    ++search_;
    frontier_.clear();
  }

  /// The first destination picks the slot; the others branch off the tree in it.
  std::optional<Circuit> cheapest_tree(const SlotDemand& demand) {
    Circuit tree;
    begin_search();
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      std::uint64_t ports = toll(cell(slot, table_.injection(demand.source)));
      for (const std::uint32_t destination : demand.destinations)
        ports += toll(cell(slot, table_.ejection(destination)));
      reach(slot, demand.source, ports, vacant, demand.destinations[0]);
    }
    if (!extend(tree, demand.destinations[0])) return {};
    for (std::size_t i = 1; i < demand.destinations.size(); ++i) {
      begin_search();
      reach(tree.slot, demand.source, 0, vacant, demand.destinations[i]);
      for (const std::uint32_t arc : tree.arcs)
        reach(tree.slot, topology_.head(arc), 0, vacant, demand.destinations[i]);
      if (!extend(tree, demand.destinations[i])) return {};
    }
    return tree;
  }

  using Entry = std::pair<std::uint64_t, std::uint32_t>;

  const SlotDemands& demands_;
  const SlotTable& table_;
  const Topology& topology_;
  std::size_t links_ = table_.links();
  std::vector<std::uint32_t> slots_;  // the table's slots that are of use; circuits hold positions in this list
  Circuits circuits_;
  std::vector<Cell> cells_;
  std::vector<Visit> visits_;
  std::vector<Entry> frontier_;
  std::deque<std::uint32_t> homeless_;
  std::uint32_t search_ = 0;
  std::size_t steps_ = 0;
  Random random_{0, "negotiation"};
};

}  // namespace

std::optional<Circuits> negotiate(const SlotDemands& demands, const SlotTable& table, const Circuits& start,
                                  double& work) {
  return Negotiation(demands, table).run(start, work);
}

}  // namespace kumosim
