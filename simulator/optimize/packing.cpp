#include "optimize/packing.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace kumosim {
namespace {}

Packing::Packing(const Assignment& problem) : problem_(problem), room_(problem.capacity) {
  for (std::uint32_t item = 0; item < problem.items.size(); ++item)
    add(item, choices_.emplace_back(Choice{0, problem.items[item].bin}), -1);
}

std::vector<Packing::Choice> Packing::choices(Items items) const {
  std::vector<Choice> result;
  result.reserve(items.size());
  for (const std::uint32_t item : items) result.push_back(choices_[item]);
  return result;
}

double Packing::cost(Items items) const {
  double total = 0;
  for (const std::uint32_t item : items) total += problem_.items[item].options[choices_[item].option].cost;
  return total;
}

void Packing::add(std::uint32_t item, Choice choice, Amount sign) {
  const Assignment::Option& option = problem_.items[item].options[choice.option];
  for (const Assignment::Use& use : option.uses) room_[use.row] += sign * use.amount;
  if (choice.bin == Assignment::none) return;
  for (std::size_t d = 0; d < dimension_count; ++d)
    room_[problem_.pools[option.pool].row(choice.bin, d)] += sign * option.size[d];
}

bool Packing::fits(const Assignment::Option& option, std::uint32_t bin) const {
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (option.size[d] > room_[problem_.pools[option.pool].row(bin, d)]) return false;
  }
  return true;
}

std::uint32_t Packing::own_bin(std::uint32_t item, std::uint32_t option) const {
  const Assignment::Item& moved = problem_.items[item];
  return moved.options[option].pool == moved.options[0].pool ? moved.bin : Assignment::none;
}

std::optional<Packing::Choice> Packing::find_room(std::uint32_t item, std::uint32_t index) const {
  const Assignment::Option& option = problem_.items[item].options[index];
  if (std::ranges::any_of(option.uses, [&](const Assignment::Use& use) { return use.amount > room_[use.row]; }))
    return {};
  const std::uint32_t own = own_bin(item, index);
  if (option.pool == Assignment::none || (own != Assignment::none && fits(option, own))) return Choice{index, own};
  for (std::uint32_t bin = 0; bin < problem_.pools[option.pool].bins; ++bin) {
    if (fits(option, bin)) return Choice{index, bin};
  }
  return {};
}

bool Packing::try_move(std::uint32_t item, std::uint32_t index) {
  add(item, choices_[item], +1);
  const std::optional<Choice> room = find_room(item, index);
  choices_[item] = room.value_or(choices_[item]);
  add(item, choices_[item], -1);
  return room.has_value();
}

/// Takes all items out and puts them back, largest first: where wanted, and the rest wherever is cheapest. Changes
/// nothing and returns false if one finds no room at all.
bool Packing::refill(Items items, const std::vector<Choice>& wanted) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t i) { return problem_.items[items[i]].options[wanted[i].option].size; });
  for (const std::uint32_t item : items) add(item, choices_[item], +1);
  std::vector<std::optional<Choice>> placed(items.size());
  for (const std::size_t i : order) {
    placed[i] = find_room(items[i], wanted[i].option);
    if (placed[i]) add(items[i], *placed[i], -1);
  }
  for (const std::size_t i : order) {
    if (placed[i]) continue;
    const std::vector<Assignment::Option>& options = problem_.items[items[i]].options;
    for (std::uint32_t index = 0; index < options.size(); ++index) {
      const std::optional<Choice> room = !placed[i] || options[index].cost < options[placed[i]->option].cost
                                             ? find_room(items[i], index)
                                             : std::nullopt;
      if (room) placed[i] = room;
    }
    if (placed[i]) add(items[i], *placed[i], -1);
  }
  const bool all_placed = std::ranges::all_of(placed, &std::optional<Choice>::has_value);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (placed[i]) add(items[i], *placed[i], +1);
    if (all_placed) choices_[items[i]] = *placed[i];
    add(items[i], choices_[items[i]], -1);
  }
  return all_placed;
}

void Packing::approach(Items items, const std::vector<Choice>& wanted) {
  if (refill(items, wanted)) return;
  for (bool moved = true; moved;) {
    moved = false;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (choices_[items[i]].option != wanted[i].option) moved |= try_move(items[i], wanted[i].option);
    }
  }
}

void Packing::improve(Items items) {
  for (bool moved = true; moved;) {
    moved = false;
    for (const std::uint32_t item : items) {
      const std::vector<Assignment::Option>& options = problem_.items[item].options;
      for (std::uint32_t index = 0; index < options.size(); ++index) {
        if (options[index].cost < options[choices_[item].option].cost) moved |= try_move(item, index);
      }
    }
  }
  for (const std::uint32_t item : items) {
    const auto [option, bin] = choices_[item];
    if (const std::uint32_t own = own_bin(item, option); own != Assignment::none && own != bin) try_move(item, option);
  }
}

/// Depth-first search that tries an item's own bin first, then the others in order. It leaves the members in their
/// bins on success.
bool Packing::pack(Items items, std::vector<Choice>& wanted, std::span<std::size_t> members, std::size_t& steps) {
  const auto option_of = [&](std::size_t i) -> auto& { return problem_.items[items[i]].options[wanted[i].option]; };
  const Assignment::Pool& pool = problem_.pools[option_of(members[0]).pool];
  const auto take = [&](std::size_t i, Amount sign) {
    for (std::size_t d = 0; d < dimension_count; ++d) room_[pool.row(wanted[i].bin, d)] += sign * option_of(i).size[d];
  };
  std::vector<std::uint32_t> tried(members.size());
  std::size_t depth = 0;
  while (depth < members.size()) {
    const std::size_t i = members[depth];
    const std::uint32_t own = own_bin(items[i], wanted[i].option);
    if (wanted[i].bin != Assignment::none) take(i, +1);
    wanted[i].bin = Assignment::none;
    while (wanted[i].bin == Assignment::none && tried[depth] < pool.bins && steps > 0) {
      const std::uint32_t bin = ((own == Assignment::none ? 0 : own) + tried[depth]++) % pool.bins;
      --steps;
      if (fits(option_of(i), bin)) wanted[i].bin = bin;
    }
    if (wanted[i].bin != Assignment::none) {
      take(i, -1);
      ++depth;
      continue;
    }
    tried[depth] = 0;
    if (depth-- == 0) return false;
  }
  return true;
}

bool Packing::adopt(Items items, std::vector<Choice> wanted, std::vector<std::uint32_t>& crowded) {
  const auto option_of = [&](std::size_t i) -> auto& { return problem_.items[items[i]].options[wanted[i].option]; };
  std::map<std::uint32_t, std::vector<std::size_t>> unpacked;
  for (std::size_t i = 0; i < items.size(); ++i) {
    add(items[i], choices_[items[i]], +1);
    add(items[i], wanted[i], -1);
    if (option_of(i).pool != Assignment::none && wanted[i].bin == Assignment::none)
      unpacked[option_of(i).pool].push_back(i);
  }
  bool feasible = true;
  for (auto& [pool, members] : unpacked) {
    // First with the items that stay before the newcomers, so that few change bins; then simply largest first.
    const auto attempt = [&, &members = members, &pool = pool](bool stayers_first, std::size_t spare_steps) {
      std::ranges::stable_sort(members, std::greater{}, [&](std::size_t i) {
        return std::pair(stayers_first && own_bin(items[i], wanted[i].option) != Assignment::none, option_of(i).size);
      });
      std::size_t steps = members.size() * problem_.pools[pool].bins + spare_steps;
      return pack(items, wanted, members, steps);
    };
    if (attempt(true, 200) || attempt(false, 20'000)) continue;
    crowded.push_back(pool);
    feasible = false;
  }
  // The solver's tolerances are relative, so its answer is checked in whole numbers.
  for (std::size_t i = 0; feasible && i < items.size(); ++i) {
    feasible = std::ranges::all_of(option_of(i).uses, [&](const Assignment::Use& use) { return room_[use.row] >= 0; });
    for (std::size_t d = 0; wanted[i].bin != Assignment::none && d < dimension_count; ++d) {
      feasible = feasible && room_[problem_.pools[option_of(i).pool].row(wanted[i].bin, d)] >= 0;
    }
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (feasible) {
      choices_[items[i]] = wanted[i];
    } else {
      add(items[i], wanted[i], +1);
      add(items[i], choices_[items[i]], -1);
    }
  }
  return feasible;
}

}  // namespace kumosim
