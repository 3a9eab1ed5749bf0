#include "optimize/pooled_model.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace kumosim {
namespace {}

void PooledModel::group_like_items(const std::vector<bool>& binding) {
  std::map<std::vector<Amount>, std::size_t> known;
  std::vector<Amount> key;
  for (std::size_t i = 0; i < items_.size(); ++i) {
    key.clear();
    for (const Assignment::Option& option : item(i).options) {
      key.insert(key.end(), {-1, option.pool, std::bit_cast<Amount>(option.cost)});
      key.insert(key.end(), option.size.begin(), option.size.end());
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

PooledModel::PooledModel(const Assignment& problem, Packing::Items items, const std::vector<bool>& binding,
                         const std::set<std::uint32_t>& detailed, const std::map<std::uint32_t, double>& held_back)
    : problem_(problem), items_(items) {
  group_like_items(binding);
  std::map<std::size_t, Loads> row_loads;
  std::map<std::pair<std::uint32_t, std::size_t>, Loads> pool_loads;
  std::map<Size, Mip::Terms> sent;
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
      if (option.pool == Assignment::none) continue;
      if (detailed.contains(option.pool)) sent[{option.pool, option.size}].push_back({column, 1});
      for (std::size_t d = 0; d < dimension_count; ++d) {
        if (option.size[d] > 0 && binding[problem.pools[option.pool].row(0, d)])
          pool_loads[{option.pool, d}].emplace_back(column, option.size[d]);
      }
    }
    mip_.add_choice(std::move(all), count);
  }
  for (auto& [size, terms] : sent) {
    const Assignment::Pool& pool = problem.pools[size.first];
    first_bin_column_[size] = mip_.columns();
    for (std::size_t bin = 0; bin < pool.bins; ++bin) {
      auto most = static_cast<Amount>(items.size());
      for (std::size_t d = 0; d < dimension_count; ++d) {
        if (size.second[d] == 0) continue;
        most = std::min(most, problem.capacity[pool.row(bin, d)] / size.second[d]);
        row_loads[pool.row(bin, d)].emplace_back(mip_.columns(), size.second[d]);
      }
      terms.push_back({mip_.add_integer(0, static_cast<double>(most)), -1});
    }
    mip_.add_row(std::move(terms), -infinity, 0);
  }
  for (const auto& [row, loads] : row_loads) add_capacity(loads, {problem.capacity[row]});
  for (const auto& [key, loads] : pool_loads) {
    const Assignment::Pool& pool = problem.pools[key.first];
    std::vector<Amount> capacities;
    for (std::size_t bin = 0; bin < pool.bins; ++bin) capacities.push_back(problem.capacity[pool.row(bin, key.second)]);
    if (const auto share = held_back.find(key.first); share != held_back.end()) {
      capacities.assign(
          1, static_cast<Amount>(std::accumulate(capacities.begin(), capacities.end(), 0.0) * (1 - share->second)));
    }
    add_capacity(loads, capacities);
  }
}

std::vector<double> PooledModel::encode(const std::vector<Choice>& choices) const {
  std::vector<double> values(mip_.columns());
  for (const Class& like : classes_) {
    for (const std::size_t i : like.members) {
      const Assignment::Option& option = item(i).options[choices[i].option];
      ++values[like.first_column + choices[i].option];
      if (const auto bins = first_bin_column_.find({option.pool, option.size}); bins != first_bin_column_.end())
        ++values[bins->second + choices[i].bin];
    }
  }
  return values;
}

std::vector<std::vector<std::uint32_t>> PooledModel::support(const std::vector<double>& values) const {
  std::vector<std::vector<std::uint32_t>> used(items_.size());
  for (const Class& like : classes_) {
    for (std::uint32_t option = 0; option < item(like.members[0]).options.size(); ++option) {
      if (values[like.first_column + option] < 1e-6) continue;
      for (const std::size_t i : like.members) used[i].push_back(option);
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
    for (const std::size_t i : like.members) choices[i].option = take_most(like.first_column, item(i).options.size());
  }
  for (const bool stayers : {true, false}) {
    for (std::size_t i = 0; i < items_.size(); ++i) {
      const Assignment::Option& option = item(i).options[choices[i].option];
      const auto bins = first_bin_column_.find({option.pool, option.size});
      if (bins == first_bin_column_.end() || choices[i].bin != Assignment::none) continue;
      if (!stayers) {
        choices[i].bin = take_most(bins->second, problem_.pools[option.pool].bins);
      } else if (option.pool == item(i).options[0].pool && left[bins->second + item(i).bin] > 0.5) {
        choices[i].bin = item(i).bin + take_most(bins->second + item(i).bin, 1);
      }
    }
  }
  return choices;
}

}  // namespace kumosim
