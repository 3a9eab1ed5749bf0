#include "optimize/packing.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "optimize/bin_packing.hpp"

namespace kumosim {

Packing::Packing(const Assignment& problem) : problem_(problem), room_(problem.capacity) {
  choices_.reserve(problem.items.size());
  for (std::uint32_t item = 0; item < problem.items.size(); ++item) {
    Choice& choice = choices_.emplace_back();
    for (const Assignment::Piece& piece : option_of(item, choice).pieces) choice.bins.push_back(piece.home);
    add(item, choice, -1);
  }
}

std::vector<Packing::Choice> Packing::choices(Items items) const {
  std::vector<Choice> result;
  result.reserve(items.size());
  for (const std::uint32_t item : items) result.push_back(choices_[item]);
  return result;
}

double Packing::cost(Items items) const {
  double total = 0;
  for (const std::uint32_t item : items) total += option_of(item, choices_[item]).cost;
  return total;
}

void Packing::add(const Assignment::Piece& piece, std::uint32_t bin, Amount sign) {
  if (bin == Assignment::none) return;
  for (std::size_t d = 0; d < dimension_count; ++d)
    room_[problem_.pools[piece.pool].row(bin, d)] += sign * piece.size[d];
}

void Packing::add(std::uint32_t item, const Choice& choice, Amount sign) {
  const Assignment::Option& option = option_of(item, choice);
  for (const Assignment::Use& use : option.uses) room_[use.row] += sign * use.amount;
  for (std::uint32_t i = 0; i < choice.bins.size(); ++i) add(option.pieces[i], choice.bins[i], sign);
}

std::uint32_t Packing::find_bin(const Assignment::Piece& piece) const {
  const Assignment::Pool& pool = problem_.pools[piece.pool];
  const auto has_room = [&](std::uint32_t bin) {
    return std::ranges::equal(piece.size, std::span(room_).subspan(pool.row(bin, 0), dimension_count),
                              std::less_equal{});
  };
  if (piece.home != Assignment::none && has_room(piece.home)) return piece.home;
  for (std::uint32_t bin = 0; bin < pool.bins; ++bin) {
    if (has_room(bin)) return bin;
  }
  return Assignment::none;
}

/// For an item that has been taken out. Takes nothing unless all of the option fits.
std::optional<Packing::Choice> Packing::take_room(std::uint32_t item, std::uint32_t index) {
  Choice choice{index, {}};
  const Assignment::Option& option = option_of(item, choice);
  if (std::ranges::any_of(option.uses, [&](const Assignment::Use& use) { return use.amount > room_[use.row]; }))
    return {};
  add(item, choice, -1);
  for (const Assignment::Piece& piece : option.pieces) {
    const std::uint32_t bin = find_bin(piece);
    if (bin == Assignment::none) {
      add(item, choice, +1);
      return {};
    }
    choice.bins.push_back(bin);
    add(piece, bin, -1);
  }
  return choice;
}

std::optional<Packing::Choice> Packing::take_cheapest(std::uint32_t item) {
  const std::vector<Assignment::Option>& options = problem_.items[item].options;
  std::optional<Choice> best;
  for (std::uint32_t index = 0; index < options.size(); ++index) {
    if (best && options[index].cost >= options[best->option].cost) continue;
    std::optional<Choice> choice = take_room(item, index);
    if (!choice) continue;
    add(item, *choice, +1);
    best = std::move(choice);
  }
  if (best) add(item, *best, -1);
  return best;
}

bool Packing::try_move(std::uint32_t item, std::uint32_t index) {
  add(item, choices_[item], +1);
  std::optional<Choice> choice = take_room(item, index);
  if (!choice) {
    add(item, choices_[item], -1);
    return false;
  }
  choices_[item] = std::move(*choice);
  return true;
}

/// Takes all items out and puts them back, largest first: where wanted, and the rest wherever is cheapest. Changes
/// nothing and returns false if one finds no room at all.
bool Packing::refill(Items items, const std::vector<Choice>& wanted) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
    Resources largest{};
    for (const Assignment::Piece& piece : option_of(items[i], wanted[i]).pieces)
      largest = std::max(largest, piece.size);
    return largest;
  });
  for (const std::uint32_t item : items) add(item, choices_[item], +1);
  std::vector<std::optional<Choice>> placed(items.size());
  for (const std::size_t i : order) placed[i] = take_room(items[i], wanted[i].option);
  for (const std::size_t i : order) {
    if (!placed[i]) placed[i] = take_cheapest(items[i]);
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
  const auto is_content = [](const Assignment::Piece& piece, std::uint32_t bin) {
    return piece.home == Assignment::none || piece.home == bin;
  };
  for (const std::uint32_t item : items) {
    const Choice& choice = choices_[item];
    if (!std::ranges::equal(option_of(item, choice).pieces, choice.bins, is_content)) try_move(item, choice.option);
  }
}

/// Puts the pieces that have no bin into the room that is left. Returns the pools in which that fails.
std::set<std::uint32_t> Packing::find_bins(Items items, std::vector<Choice>& wanted) {
  struct Open {
    std::vector<const Assignment::Piece*> pieces;
    std::vector<std::uint32_t*> bins;
  };
  std::map<std::uint32_t, Open> by_pool;
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (std::uint32_t number = 0; number < wanted[i].bins.size(); ++number) {
      if (wanted[i].bins[number] != Assignment::none) continue;
      const Assignment::Piece& piece = option_of(items[i], wanted[i]).pieces[number];
      by_pool[piece.pool].pieces.push_back(&piece);
      by_pool[piece.pool].bins.push_back(&wanted[i].bins[number]);
    }
  }
  std::set<std::uint32_t> crowded;
  for (const auto& [index, open] : by_pool) {
    const Assignment::Pool& pool = problem_.pools[index];
    std::vector<Resources> rooms(pool.bins);
    for (std::size_t bin = 0; bin < pool.bins; ++bin)
      std::copy_n(&room_[pool.row(bin, 0)], dimension_count, rooms[bin].begin());
    const std::optional<std::vector<std::uint32_t>> bins = pack_bins(open.pieces, rooms);
    if (!bins) crowded.insert(index);
    for (std::size_t i = 0; bins && i < bins->size(); ++i) {
      *open.bins[i] = (*bins)[i];
      add(*open.pieces[i], (*bins)[i], -1);
    }
  }
  return crowded;
}

std::set<std::uint32_t> Packing::overfull_rows(Items items, const std::vector<Choice>& wanted) const {
  std::set<std::uint32_t> rows;
  const auto check = [&](std::size_t row) {
    if (room_[row] < 0) rows.insert(static_cast<std::uint32_t>(row));
  };
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Assignment::Option& option = option_of(items[i], wanted[i]);
    for (const Assignment::Use& use : option.uses) check(use.row);
    for (std::uint32_t number = 0; number < option.pieces.size(); ++number) {
      const std::uint32_t bin = wanted[i].bins[number];
      for (std::size_t d = 0; bin != Assignment::none && d < dimension_count; ++d)
        check(problem_.pools[option.pieces[number].pool].row(bin, d));
    }
  }
  return rows;
}

Packing::Misfits Packing::adopt(Items items, std::vector<Choice> wanted) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    add(items[i], choices_[items[i]], +1);
    add(items[i], wanted[i], -1);
  }
  Misfits misfits;
  // The solver's tolerances are relative, so its answer is checked in whole numbers.
  misfits.rows = overfull_rows(items, wanted);
  if (misfits.rows.empty()) misfits.pools = find_bins(items, wanted);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (misfits.empty()) {
      choices_[items[i]] = std::move(wanted[i]);
    } else {
      add(items[i], wanted[i], +1);
      add(items[i], choices_[items[i]], -1);
    }
  }
  return misfits;
}

}  // namespace kumosim
