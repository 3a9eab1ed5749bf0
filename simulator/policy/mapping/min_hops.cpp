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
  HopModel(Mapping& mapping, const Fabric& fabric, std::vector<std::size_t> instances)
      : mapping_(mapping), fabric_(fabric), instances_(std::move(instances)) {
    const auto index = [&](std::size_t instance) {
      return static_cast<std::size_t>(std::ranges::find(instances_, instance) - instances_.begin());
    };
    for (const auto& [a, b] : mapping.joined_instances()) {
      if (index(a) < instances_.size() && index(b) < instances_.size()) ++pairs_[std::minmax({index(a), index(b)})];
    }
    for (const std::size_t instance : instances_) {
      board_of_.push_back(boards_.size());
      boards_.push_back(mapping.device(instance));
    }
  }

  /// A small slice is solved whole. In a larger one, tasks that do not talk to each other are moved while the rest
  /// stay, which is a quick linear problem, until that gains nothing.
  void improve() {
    constexpr std::size_t extra_boards = 4;
    constexpr std::size_t most_columns = 400;
    const auto detour = [&](const auto& pair) { return hops(pair.first.first, pair.first.second) > 1; };
    // Instances that share a board are as near as can be.
    const auto shared = [&](DeviceId board) { return std::ranges::count(boards_, board) > 1; };
    if (std::ranges::none_of(pairs_, detour) || std::ranges::any_of(boards_, shared)) return;
    for (const std::size_t instance : instances_) mapping_.unassign(instance);
    add_nearest_boards(instances_.size() + extra_boards);
    if (pairs_.size() * boards_.size() * boards_.size() <= most_columns) {
      solve(std::vector(instances_.size(), true));
    } else {
      for (std::size_t before = SIZE_MAX; total_hops() < before;) {
        before = total_hops();
        for (const std::vector<bool>& group : unrelated_groups()) solve(group);
      }
    }
    for (std::size_t i = 0; i < instances_.size(); ++i) mapping_.assign(instances_[i], boards_[board_of_[i]]);
  }

private:
  [[nodiscard]] std::size_t hops(DeviceId a, DeviceId b) const {
    return fabric_.topology().distance(mapping_.platform().devices[a].board, mapping_.platform().devices[b].board);
  }
  [[nodiscard]] std::size_t hops(std::size_t a, std::size_t b) const { return hops(boards_[a], boards_[b]); }

  [[nodiscard]] std::size_t total_hops() const {
    std::size_t total = 0;
    for (const auto& [pair, connections] : pairs_)
      total += connections * hops(board_of_[pair.first], board_of_[pair.second]);
    return total;
  }

  void add_nearest_boards(std::size_t size) {
    std::multimap<std::size_t, DeviceId> others;
    for (const DeviceId board : fabric_.boards) {
      const auto fits = [&](std::size_t instance) { return mapping_.fits(instance, board); };
      if (std::ranges::count(boards_, board) > 0 || std::ranges::none_of(instances_, fits)) continue;
      std::size_t total = 0;
      for (const DeviceId used : boards_) total += hops(board, used);
      others.emplace(total, board);
    }
    for (auto other = others.begin(); other != others.end() && boards_.size() < size; ++other)
      boards_.push_back(other->second);
  }

  [[nodiscard]] std::vector<std::vector<bool>> unrelated_groups() const {
    std::vector<std::vector<bool>> groups;
    for (std::size_t i = 0; i < instances_.size(); ++i) {
      auto group = std::ranges::find_if(groups, [&](const std::vector<bool>& members) {
        return std::ranges::none_of(
            pairs_, [&](const auto& pair) { return pair.first.second == i && members[pair.first.first]; });
      });
      if (group == groups.end()) group = groups.emplace(group, instances_.size());
      (*group)[i] = true;
    }
    return groups;
  }

  /// The hops from a board to those partners of an instance that stay where they are.
  [[nodiscard]] std::vector<double> hops_to_staying(std::size_t i, const std::vector<bool>& moving) const {
    std::vector<double> costs(boards_.size());
    for (const auto& [pair, connections] : pairs_) {
      const std::size_t other = pair.first + pair.second - i;
      if ((pair.first != i && pair.second != i) || moving[other]) continue;
      for (std::size_t b = 0; b < costs.size(); ++b)
        costs[b] += static_cast<double>(connections * hops(b, board_of_[other]));
    }
    return costs;
  }

  /// A column says which board an instance is on; for two moving instances that talk, which two boards.
  void solve(const std::vector<bool>& moving) {
    const std::size_t boards = boards_.size();
    Mip mip;
    std::vector<double> start;
    std::vector<Mip::Terms> tenants(boards);
    for (std::size_t i = 0; i < instances_.size(); ++i) {
      const std::vector<double> costs = moving[i] ? hops_to_staying(i, moving) : std::vector<double>(boards);
      Mip::Terms one_board;
      for (std::size_t b = 0; b < boards; ++b) {
        const bool allowed = moving[i] ? mapping_.fits(instances_[i], boards_[b]) : b == board_of_[i];
        const Mip::Term term{mip.add_integer(costs[b], allowed ? 1 : 0), 1};
        if (allowed) tenants[b].push_back(one_board.emplace_back(term));
        start.push_back(b == board_of_[i] ? 1 : 0);
      }
      mip.add_row(std::move(one_board), 1, 1);
    }
    for (Mip::Terms& terms : tenants) mip.add_row(std::move(terms), -infinity, 1);
    for (const auto& [pair, connections] : pairs_) {
      if (!moving[pair.first] || !moving[pair.second]) continue;
      std::vector<Mip::Terms> ends(2 * boards);
      for (std::size_t a = 0; a < boards; ++a) {
        ends[a].push_back({pair.first * boards + a, -1});
        ends[boards + a].push_back({pair.second * boards + a, -1});
        for (std::size_t b = 0; b < boards; ++b) {
          if (a == b) continue;
          ends[boards + b].push_back(
              ends[a].emplace_back(Mip::Term{mip.add_integer(static_cast<double>(connections * hops(a, b)), 1), 1}));
          start.push_back(a == board_of_[pair.first] && b == board_of_[pair.second] ? 1 : 0);
        }
      }
      for (Mip::Terms& terms : ends) mip.add_row(std::move(terms), 0, 0);
    }
    double work = 1e5 + static_cast<double>(mip.columns() * instances_.size() * 10);
    const std::vector<double> values = mip.solve(work, start).values;
    for (std::size_t column = 0; !values.empty() && column < instances_.size() * boards; ++column) {
      if (values[column] > 0.5) board_of_[column / boards] = column % boards;
    }
  }

  Mapping& mapping_;
  const Fabric& fabric_;
  std::vector<std::size_t> instances_;
  std::vector<DeviceId> boards_;
  std::vector<std::size_t> board_of_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> pairs_;
};

class MinHops final : public MappingPolicy {
public:
  bool map(Mapping& mapping) override {
    std::vector<std::size_t> open = mapping.open_instances();
    if (map_compactly(mapping)) {
      std::erase_if(open, [&](std::size_t instance) { return !mapping.device(instance).valid(); });
      const Platform& platform = mapping.platform();
      HopModel(mapping, platform.fabrics[platform.devices[mapping.device(open[0])].fabric], open).improve();
    }
    return fill_first_free(mapping);
  }
};

const Registered<MinHops> min_hops_mapping("min-hops", "As compact, then GLPK lowers the hops, and so the slots held.");

}  // namespace
}  // namespace kumosim
