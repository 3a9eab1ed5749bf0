#include <algorithm>
#include <map>

#include "optimize/mip.hpp"
#include "policy/mapping.hpp"

namespace kumosim {
namespace {

/// Re-solves a compact mapping over the free boards around it. Each hop holds one slot of one link, so the fewest
/// hops are also the fewest slots held.
class HopModel {
public:
  HopModel(Mapping& mapping, const Fabric& fabric, std::vector<std::size_t> slots)
      : mapping_(mapping), fabric_(fabric), slots_(std::move(slots)) {
    const auto index = [&](std::size_t slot) {
      return static_cast<std::size_t>(std::ranges::find(slots_, slot) - slots_.begin());
    };
    for (const auto& [a, b] : mapping.joined_slots()) {
      if (index(a) < slots_.size() && index(b) < slots_.size()) ++pairs_[std::minmax({index(a), index(b)})];
    }
    for (const std::size_t slot : slots_) boards_.push_back(mapping.device(slot));
  }

  void improve() {
    constexpr std::size_t extra_boards = 4;
    constexpr std::size_t most_columns = 4000;
    const auto detour = [&](const auto& pair) { return hops(pair.first.first, pair.first.second) > 1; };
    const std::size_t size = slots_.size() + extra_boards;
    if (std::ranges::none_of(pairs_, detour) || pairs_.size() * size * size > most_columns) return;
    // Slots that share a board are as near as can be.
    if (std::ranges::any_of(boards_, [&](DeviceId board) { return std::ranges::count(boards_, board) > 1; })) return;
    for (const std::size_t slot : slots_) mapping_.unassign(slot);
    add_nearest_boards(size);
    std::vector<double> start;
    double work = 2e6;
    const Mip mip = build(start);
    const Mip::Result result = mip.solve(work, start);
    const std::vector<double>& values = result.values.empty() ? start : result.values;
    for (std::size_t column = 0; column < slots_.size() * boards_.size(); ++column) {
      if (values[column] > 0.5) mapping_.assign(slots_[column / boards_.size()], boards_[column % boards_.size()]);
    }
  }

private:
  [[nodiscard]] std::size_t hops(DeviceId a, DeviceId b) const {
    return fabric_.topology().distance(mapping_.platform().devices[a].board, mapping_.platform().devices[b].board);
  }
  [[nodiscard]] std::size_t hops(std::size_t a, std::size_t b) const { return hops(boards_[a], boards_[b]); }

  void add_nearest_boards(std::size_t size) {
    std::multimap<std::size_t, DeviceId> others;
    for (const DeviceId board : fabric_.boards) {
      const auto fits = [&](std::size_t slot) { return mapping_.fits(slot, board); };
      if (std::ranges::count(boards_, board) > 0 || std::ranges::none_of(slots_, fits)) continue;
      std::size_t total = 0;
      for (const DeviceId used : boards_) total += hops(board, used);
      others.emplace(total, board);
    }
    for (auto other = others.begin(); other != others.end() && boards_.size() < size; ++other)
      boards_.push_back(other->second);
  }

  /// Slot i starts on board i. For each joined pair, a column says which two boards it is on.
  Mip build(std::vector<double>& start) const {
    const std::size_t boards = boards_.size();
    Mip mip;
    std::vector<Mip::Terms> tenants(boards);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      Mip::Terms one_board;
      for (std::size_t b = 0; b < boards; ++b) {
        one_board.push_back({mip.add_integer(0, mapping_.fits(slots_[i], boards_[b]) ? 1 : 0), 1});
        tenants[b].push_back(one_board.back());
        start.push_back(i == b ? 1 : 0);
      }
      mip.add_row(std::move(one_board), 1, 1);
    }
    for (Mip::Terms& terms : tenants) mip.add_row(std::move(terms), -infinity, 1);
    for (const auto& [pair, connections] : pairs_) {
      std::vector<Mip::Terms> ends(2 * boards);
      for (std::size_t a = 0; a < boards; ++a) {
        ends[a].push_back({pair.first * boards + a, -1});
        ends[boards + a].push_back({pair.second * boards + a, -1});
        for (std::size_t b = 0; b < boards; ++b) {
          if (a == b) continue;
          ends[a].push_back({mip.add_integer(static_cast<double>(connections * hops(a, b)), 1), 1});
          ends[boards + b].push_back(ends[a].back());
          start.push_back(a == pair.first && b == pair.second ? 1 : 0);
        }
      }
      for (Mip::Terms& terms : ends) mip.add_row(std::move(terms), 0, 0);
    }
    return mip;
  }

  Mapping& mapping_;
  const Fabric& fabric_;
  std::vector<std::size_t> slots_;
  std::vector<DeviceId> boards_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> pairs_;
};

class MinHops final : public MappingPolicy {
public:
  bool map(Mapping& mapping) override {
    std::vector<std::size_t> open;
    for (std::size_t slot = 0; slot < mapping.size(); ++slot) {
      if (!mapping.device(slot).valid()) open.push_back(slot);
    }
    if (map_compactly(mapping)) {
      std::erase_if(open, [&](std::size_t slot) { return !mapping.device(slot).valid(); });
      const Platform& platform = mapping.platform();
      HopModel(mapping, platform.fabrics[platform.devices[mapping.device(open[0])].fabric], open).improve();
    }
    return fill_first_free(mapping);
  }
};

const Registered<MinHops> entry(
    "min-hops", "As compact, then GLPK minimises the hops, and so the slots held, over the boards around.");

}  // namespace
}  // namespace kumosim
