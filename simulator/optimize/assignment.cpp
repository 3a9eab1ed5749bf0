#include "optimize/assignment.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "optimize/pooled_model.hpp"

namespace kumosim {
namespace {

constexpr double work_per_effort = 1e8;

class Solver {
public:
  Solver(const Assignment& problem, bool is_narrowed)
      : is_narrowed_(is_narrowed),
        problem_(problem),
        packing_(problem),
        pool_of_row_(problem.capacity.size(), Assignment::none) {
    for (std::uint32_t pool = 0; pool < problem.pools.size(); ++pool) {
      std::fill_n(pool_of_row_.begin() + problem.pools[pool].first_row, problem.pools[pool].bins * dimension_count,
                  pool);
    }
    find_binding_rows();
  }

  Assignment::Solution solve(double effort) {
    Assignment::Solution solution;
    for (const std::vector<std::uint32_t>& items : components()) {
      solution.gap += solve_component(items, effort);
      solution.cost += packing_.cost(items);
    }
    solution.choices = packing_.choices();
    return solution;
  }

private:
  /// A row binds unless it could hold every item that might use it. A pool's rows bind together.
  void find_binding_rows() {
    std::vector<double> load(problem_.capacity.size());
    std::vector<std::array<double, dimension_count>> pool_load(problem_.pools.size());
    for (const Assignment::Item& item : problem_.items) {
      for (const Assignment::Option& option : item.options) {
        for (const Assignment::Use& use : option.uses) load[use.row] += static_cast<double>(use.amount);
        for (std::size_t d = 0; option.pool != Assignment::none && d < dimension_count; ++d)
          pool_load[option.pool][d] += static_cast<double>(option.size[d]);
      }
    }
    binding_.resize(load.size());
    for (std::size_t row = 0; row < load.size(); ++row)
      binding_[row] = load[row] > static_cast<double>(problem_.capacity[row]);
    for (std::size_t index = 0; index < problem_.pools.size(); ++index) {
      const Assignment::Pool& pool = problem_.pools[index];
      for (std::size_t d = 0; d < dimension_count; ++d) {
        bool binds = false;
        for (std::size_t bin = 0; bin < pool.bins; ++bin) {
          binds = binds || load[pool.row(bin, d)] + pool_load[index][d] >
                               static_cast<double>(problem_.capacity[pool.row(bin, d)]);
        }
        for (std::size_t bin = 0; bin < pool.bins; ++bin) binding_[pool.row(bin, d)] = binds;
      }
    }
  }

  /// Groups of items that compete for nothing with other groups.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> components() const {
    const std::size_t items = problem_.items.size();
    boost::disjoint_sets_with_storage<> sets(items + problem_.capacity.size());
    const auto join = [&](std::size_t item, std::size_t row) {
      if (binding_[row])
        sets.union_set(
            item, items + (pool_of_row_[row] == Assignment::none ? row : problem_.pools[pool_of_row_[row]].first_row));
    };
    for (std::size_t item = 0; item < items; ++item) {
      for (const Assignment::Option& option : problem_.items[item].options) {
        for (const Assignment::Use& use : option.uses) join(item, use.row);
        for (std::size_t d = 0; option.pool != Assignment::none && d < dimension_count; ++d)
          join(item, problem_.pools[option.pool].row(0, d));
      }
    }
    std::vector<std::vector<std::uint32_t>> groups;
    std::vector<std::uint32_t> group_of(items + problem_.capacity.size(), Assignment::none);
    for (std::uint32_t item = 0; item < items; ++item) {
      std::uint32_t& group = group_of[sets.find_set(item)];
      if (group == Assignment::none) {
        group = static_cast<std::uint32_t>(groups.size());
        groups.emplace_back();
      }
      groups[group].push_back(item);
    }
    return groups;
  }

  /// Returns the gap that is left.
  double solve_component(Packing::Items items, double effort) {
    double work = effort * work_per_effort;
    double bound = 0;
    std::set<std::uint32_t> detailed;
    for (const std::uint32_t item : items) {
      const std::vector<Assignment::Option>& options = problem_.items[item].options;
      bound += std::ranges::min_element(options, {}, &Assignment::Option::cost)->cost;
      for (const Assignment::Option& option : options) {
        for (const Assignment::Use& use : option.uses) {
          if (pool_of_row_[use.row] != Assignment::none) detailed.insert(pool_of_row_[use.row]);
        }
      }
    }
    const std::set<std::uint32_t> named = detailed;
    packing_.improve(items);
    const auto gap = [&] { return packing_.cost(items) - bound > 1e-9 ? packing_.cost(items) - bound : 0; };
    for (bool refined = true; refined && gap() > 0 && work > 0;) {
      const PooledModel model(problem_, items, binding_, detailed);
      const std::vector<Assignment::Choice> incumbent = packing_.choices(items);
      const double incumbent_cost = packing_.cost(items);
      const Mip::Result result = model.mip().solve(work, model.encode(incumbent));
      bound = std::max(bound, PooledModel::cost(result.bound));
      if (gap() == 0) break;
      std::vector<std::uint32_t> crowded;
      const bool adopted = !result.values.empty() && packing_.adopt(items, model.decode(result.values), crowded);
      if (!adopted && !result.values.empty()) packing_.approach(items, model.decode(result.values));
      packing_.improve(items);
      if (adopted && result.status == Mip::Status::optimal) return 0;
      if (packing_.cost(items) > incumbent_cost) restore(items, incumbent);
      if (result.status == Mip::Status::stopped && !result.relaxed.empty()) {
        // When the search is cut short, the relaxation often points to a better answer than it found.
        try_repacking(items, [&] { packing_.approach(items, model.decode(result.relaxed)); });
        if (!is_narrowed_) solve_narrowed(items, model.support(result.relaxed), effort / 2);
      }
      const std::size_t before = detailed.size();
      detailed.insert(crowded.begin(), crowded.end());
      refined = detailed.size() > before;
    }
    if (gap() > 0 && !is_narrowed_)
      try_repacking(items, [&] { solve_with_margins(items, named, effort * work_per_effort / 4); });
    return gap();
  }

  void restore(Packing::Items items, const std::vector<Assignment::Choice>& choices) {
    std::vector<std::uint32_t> crowded;
    packing_.adopt(items, choices, crowded);
  }

  /// Improves what `repack` leaves, and goes back to the packing before it if that cost less.
  void try_repacking(Packing::Items items, const auto& repack) {
    const std::vector<Assignment::Choice> best = packing_.choices(items);
    const double best_cost = packing_.cost(items);
    repack();
    packing_.improve(items);
    if (packing_.cost(items) > best_cost) restore(items, best);
  }

  /// Packing pools to the brim is what is hard. Leaving those that do not pack a little emptier costs little.
  void solve_with_margins(Packing::Items items, const std::set<std::uint32_t>& detailed, double work) {
    constexpr double step = 0.015;
    std::map<std::uint32_t, double> margins;
    for (int attempt = 0; attempt < 30 && work > 0; ++attempt) {
      const PooledModel model(problem_, items, binding_, detailed, margins);
      const std::vector<double> values = model.mip().solve(work).values;
      std::vector<std::uint32_t> crowded;
      if (values.empty() || packing_.adopt(items, model.decode(values), crowded) || crowded.empty()) break;
      for (const std::uint32_t pool : crowded) margins[pool] += step;
    }
  }

  /// Solves again with only the options that the relaxation uses, beside the best answer so far.
  void solve_narrowed(Packing::Items items, std::vector<std::vector<std::uint32_t>> kept, double effort) {
    Assignment narrowed{problem_.capacity, problem_.pools, {}};
    for (std::size_t i = 0; i < items.size(); ++i) {
      const Assignment::Choice best = packing_.choices()[items[i]];
      std::erase(kept[i], best.option);
      kept[i].insert(kept[i].begin(), best.option);
      narrowed.items.push_back({{}, best.bin});
      for (const std::uint32_t option : kept[i])
        narrowed.items.back().options.push_back(problem_.items[items[i]].options[option]);
    }
    std::vector<Assignment::Choice> choices = Solver(narrowed, true).solve(effort).choices;
    for (std::size_t i = 0; i < items.size(); ++i) choices[i].option = kept[i][choices[i].option];
    restore(items, choices);
    packing_.improve(items);
  }

  bool is_narrowed_;
  const Assignment& problem_;
  Packing packing_;
  std::vector<std::uint32_t> pool_of_row_;
  std::vector<bool> binding_;
};

}  // namespace

Assignment::Solution Assignment::solve(double effort) const { return Solver(*this, false).solve(effort); }

void Assignment::write_lp(const std::filesystem::path& path) const {
  Mip mip;
  std::vector<Mip::Terms> rows(capacity.size());
  const auto use = [&](std::size_t row, std::size_t column, Amount amount) {
    // As shares of the capacity, since solvers' tolerances suit numbers near 1.
    if (amount > 0)
      rows[row].push_back(
          {column, static_cast<double>(amount) / static_cast<double>(std::max<Amount>(capacity[row], 1))});
  };
  for (const Item& item : items) {
    Mip::Terms all;
    for (const Option& option : item.options) {
      for (std::size_t bin = 0; bin < (option.pool == Assignment::none ? 1 : pools[option.pool].bins); ++bin) {
        const std::size_t column = mip.add_integer(option.cost, 1);
        all.push_back({column, 1});
        for (const Use& used : option.uses) use(used.row, column, used.amount);
        for (std::size_t d = 0; option.pool != Assignment::none && d < dimension_count; ++d)
          use(pools[option.pool].row(bin, d), column, option.size[d]);
      }
    }
    mip.add_row(std::move(all), 1, 1);
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (!rows[row].empty()) mip.add_row(std::move(rows[row]), -infinity, capacity[row] > 0 ? 1 : 0);
  }
  mip.write(path);
}

}  // namespace kumosim
