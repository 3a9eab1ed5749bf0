#include "optimize/pooled_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "optimize/patterns.hpp"

namespace kumosim {

bool PooledModel::Detail::refine(const Packing::Misfits& misfits) {
  bool is_refined = false;
  for (const std::uint32_t pool : misfits.pools)
    is_refined |= patterned_pools.insert(pool).second || counted_pools.insert(pool).second;
  for (const std::uint32_t row : misfits.rows) is_refined |= patterned_rows.insert(row).second;
  return is_refined;
}

void PooledModel::group_like_items(const std::vector<bool>& binding) {
  std::map<std::vector<Amount>, std::size_t> known;
  std::vector<Amount> key;
  for (std::size_t i = 0; i < items_.size(); ++i) {
    key.clear();
    for (const Assignment::Option& option : item(i).options) {
      key.insert(key.end(), {-1, Amount{option.pieces.size()}, std::bit_cast<Amount>(option.cost)});
      for (const Assignment::Piece& piece : option.pieces) {
        key.push_back(piece.pool);
        key.insert(key.end(), piece.size.begin(), piece.size.end());
      }
      for (const Assignment::Use& use : option.uses) {
        if (binding[use.row]) key.insert(key.end(), {use.row, use.amount});
      }
    }
    const auto [found, is_new] = known.try_emplace(key, classes_.size());
    if (is_new) classes_.emplace_back();
    classes_[found->second].members.push_back(i);
  }
}

/// Dividing by the common divisor and rounding each capacity down is exact, and tightens the relaxation.
void PooledModel::add_capacity(const Loads& loads, const std::vector<Amount>& capacities) {
  Amount divisor = 0;
  Amount largest = 0;
  for (const auto& [column, amount] : loads) {
    divisor = std::gcd(divisor, amount);
    largest = std::max(largest, amount);
  }
  if (divisor == 0) return;
  const auto units = [&](Amount amount) { return static_cast<double>(Amount{amount / divisor}); };
  const double scale = std::max(1.0, units(largest) / 1000);
  double capacity = 0;
  for (const Amount part : capacities) capacity += units(part);
  Mip::Terms terms;
  for (const auto& [column, amount] : loads) terms.push_back({column, units(amount) / scale});
  mip_.add_row(std::move(terms), -infinity, capacity / scale);
}

void PooledModel::add_patterns(const Loads& loads, const std::vector<Amount>& capacities) {
  CountsBySize counts;
  for (const auto& [column, amount] : loads) counts[amount].push_back({column, 1});
  kumosim::add_patterns(mip_, counts, capacities);
}

/// `sent` counts the pieces of this size that go to the pool.
void PooledModel::add_bins(const Size& size, Mip::Terms sent, std::map<std::size_t, Loads>& row_loads) {
  const Assignment::Pool& pool = problem_.pools[size.first];
  first_bin_column_[size] = mip_.columns();
  for (std::size_t bin = 0; bin < pool.bins; ++bin) {
    double most = infinity;
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (size.second[d] == 0) continue;
      most = std::min(most, static_cast<double>(Amount{problem_.capacity[pool.row(bin, d)] / size.second[d]}));
      row_loads[pool.row(bin, d)].emplace_back(mip_.columns(), size.second[d]);
    }
    sent.push_back({mip_.add_integer(0, most), -1});
  }
  mip_.add_row(std::move(sent), -infinity, 0);
}

PooledModel::PooledModel(const Assignment& problem, Packing::Items items, const std::vector<bool>& binding,
                         const Detail& detail)
    : problem_(problem), items_(items) {
  group_like_items(binding);
  std::map<std::size_t, Loads> row_loads;
  std::map<std::pair<std::uint32_t, std::size_t>, Loads> pool_loads;
  std::map<Size, Mip::Terms> sent;
  const auto add_piece = [&](const Assignment::Piece& piece, std::size_t column) {
    if (detail.counted_pools.contains(piece.pool)) sent[{piece.pool, piece.size}].push_back({column, 1});
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (piece.size[d] > 0 && binding[problem.pools[piece.pool].row(0, d)])
        pool_loads[{piece.pool, d}].emplace_back(column, piece.size[d]);
    }
  };
  for (Class& like : classes_) {
    const auto count = static_cast<double>(like.members.size());
    like.first_column = mip_.columns();
    Mip::Terms all;
    for (const Assignment::Option& option : item(like.members[0]).options) {
      const std::size_t column = mip_.add_integer(option.cost * cost_scale, count);
      all.push_back({column, 1});
      for (const Assignment::Use& use : option.uses) {
        if (binding[use.row]) row_loads[use.row].emplace_back(column, use.amount);
      }
      for (const Assignment::Piece& piece : option.pieces) add_piece(piece, column);
    }
    mip_.add_choice(std::move(all), count);
  }
  for (auto& [size, terms] : sent) add_bins(size, std::move(terms), row_loads);
  for (const auto& [row, loads] : row_loads) {
    add_capacity(loads, {problem.capacity[row]});
    if (detail.patterned_rows.contains(static_cast<std::uint32_t>(row))) add_patterns(loads, {problem.capacity[row]});
  }
  for (const auto& [key, loads] : pool_loads) {
    const Assignment::Pool& pool = problem.pools[key.first];
    std::vector<Amount> capacities;
    for (std::size_t bin = 0; bin < pool.bins; ++bin) capacities.push_back(problem.capacity[pool.row(bin, key.second)]);
    if (const auto share = detail.held_back.find(key.first); share != detail.held_back.end()) {
      capacities.assign(
          1, static_cast<Amount>(std::accumulate(capacities.begin(), capacities.end(), 0.0) * (1 - share->second)));
    }
    add_capacity(loads, capacities);
    if (detail.patterned_pools.contains(key.first) && !detail.counted_pools.contains(key.first))
      add_patterns(loads, capacities);
  }
}

std::vector<double> PooledModel::encode(const std::vector<Choice>& choices) const {
  std::vector<double> values(mip_.columns());
  for (const Class& like : classes_) {
    for (const std::size_t i : like.members) {
      const Assignment::Option& option = item(i).options[choices[i].option];
      ++values[like.first_column + choices[i].option];
      for (std::uint32_t number = 0; number < option.pieces.size(); ++number) {
        const auto bins = first_bin_column_.find({option.pieces[number].pool, option.pieces[number].size});
        if (bins != first_bin_column_.end()) ++values[bins->second + choices[i].bins[number]];
      }
    }
  }
  return values;
}

std::vector<Assignment::Share> PooledModel::shares(const std::vector<double>& values) const {
  std::vector<Assignment::Share> used;
  for (const Class& like : classes_) {
    for (std::uint32_t option = 0; option < item(like.members[0]).options.size(); ++option) {
      const double count = values[like.first_column + option];
      if (count < 1e-6) continue;
      for (const std::size_t i : like.members)
        used.push_back({static_cast<std::uint32_t>(i), option, count / static_cast<double>(like.members.size())});
    }
  }
  return used;
}

std::vector<PooledModel::Choice> PooledModel::decode(const std::vector<double>& values) const {
  std::vector<double> left = values;
  std::vector<Choice> choices(items_.size());
  const auto take_most = [&](std::size_t first, std::size_t count) {
    const auto begin = left.begin() + static_cast<std::ptrdiff_t>(first);
    const auto most = std::max_element(begin, begin + static_cast<std::ptrdiff_t>(count));
    --*most;
    return static_cast<std::uint32_t>(most - begin);
  };
  for (const Class& like : classes_) {
    for (const std::size_t i : like.members) {
      choices[i].option = take_most(like.first_column, item(i).options.size());
      choices[i].bins.assign(item(i).options[choices[i].option].pieces.size(), Assignment::none);
    }
  }
  const auto give_bin = [&](const Assignment::Piece& piece, bool only_at_home, std::uint32_t& bin) {
    const auto bins = first_bin_column_.find({piece.pool, piece.size});
    if (bins == first_bin_column_.end() || bin != Assignment::none) return;
    if (!only_at_home) {
      bin = take_most(bins->second, problem_.pools[piece.pool].bins);
    } else if (piece.home != Assignment::none && left[bins->second + piece.home] > 0.5) {
      bin = piece.home + take_most(bins->second + piece.home, 1);
    }
  };
  for (const bool only_at_home : {true, false}) {
    for (std::size_t i = 0; i < items_.size(); ++i) {
      for (std::uint32_t number = 0; number < choices[i].bins.size(); ++number)
        give_bin(item(i).options[choices[i].option].pieces[number], only_at_home, choices[i].bins[number]);
    }
  }
  return choices;
}

}  // namespace kumosim
