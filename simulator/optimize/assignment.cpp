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

  Assignment::Relaxed relax(double effort) {
    Assignment::Relaxed relaxed;
    for (const std::vector<std::uint32_t>& items : components()) relaxed.bound += relax(items, effort, relaxed.shares);
    return relaxed;
  }

private:
  /// A row binds unless it could hold every item that might use it. A pool's rows bind together.
  void find_binding_rows() {
    std::vector<double> load(problem_.capacity.size());
    std::vector<std::array<double, dimension_count>> pool_load(problem_.pools.size());
    for (const Assignment::Item& item : problem_.items) {
      for (const Assignment::Option& option : item.options) {
        for (const Assignment::Use& use : option.uses) load[use.row] += static_cast<double>(use.amount);
        for (const Assignment::Piece& piece : option.pieces) {
          for (std::size_t d = 0; d < dimension_count; ++d)
            pool_load[piece.pool][d] += static_cast<double>(piece.size[d]);
        }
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
        for (const Assignment::Piece& piece : option.pieces) {
          for (std::size_t d = 0; d < dimension_count; ++d) join(item, problem_.pools[piece.pool].row(0, d));
        }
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

  /// The cost if every item had its cheapest option.
  [[nodiscard]] double least_cost(Packing::Items items) const {
    double cost = 0;
    for (const std::uint32_t item : items)
      cost += std::ranges::min_element(problem_.items[item].options, {}, &Assignment::Option::cost)->cost;
    return cost;
  }

  /// Pools of which an option names a bin cannot be one big bin.
  [[nodiscard]] PooledModel::Detail least_detail(Packing::Items items) const {
    PooledModel::Detail detail;
    for (const std::uint32_t item : items) {
      for (const Assignment::Option& option : problem_.items[item].options) {
        for (const Assignment::Use& use : option.uses) {
          if (pool_of_row_[use.row] != Assignment::none) detail.counted_pools.insert(pool_of_row_[use.row]);
        }
      }
    }
    return detail;
  }

  /// Returns the bound.
  double relax(Packing::Items items, double effort, std::vector<Assignment::Share>& shares) {
    packing_.improve(items);
    const double least = least_cost(items);
    if (packing_.cost(items) > least) {
      const PooledModel model(problem_, items, binding_, least_detail(items));
      double work = effort * work_per_effort;
      const Mip::Result result = model.mip().relax(work);
      if (!result.relaxed.empty()) {
        for (const Assignment::Share& share : model.shares(result.relaxed))
          shares.push_back({items[share.item], share.option, share.part});
        return std::max(least, PooledModel::cost(result.bound));
      }
    }
    for (const std::uint32_t item : items) shares.push_back({item, packing_.choices()[item].option, 1});
    return least;
  }

  /// Returns the gap that is left.
  double solve_component(Packing::Items items, double effort) {
    double work = effort * work_per_effort;
    double bound = least_cost(items);
    PooledModel::Detail detail = least_detail(items);
    packing_.improve(items);
    const auto gap = [&] { return packing_.cost(items) - bound > 1e-9 ? packing_.cost(items) - bound : 0; };
    for (bool refined = true; refined && gap() > 0 && work > 0;) {
      const PooledModel model(problem_, items, binding_, detail);
      const std::vector<Assignment::Choice> incumbent = packing_.choices(items);
      const double incumbent_cost = packing_.cost(items);
      const Mip::Result result = model.mip().solve(work, model.encode(incumbent));
      bound = std::max(bound, PooledModel::cost(result.bound));
      if (gap() == 0) break;
      Packing::Misfits misfits;
      if (!result.values.empty()) misfits = packing_.adopt(items, model.decode(result.values));
      if (!misfits.empty()) packing_.approach(items, model.decode(result.values));
      packing_.improve(items);
      if (misfits.empty() && result.status == Mip::Status::optimal) return 0;
      if (packing_.cost(items) > incumbent_cost) packing_.adopt(items, incumbent);
      if (result.status == Mip::Status::stopped && !result.relaxed.empty()) {
        // When the search is cut short, the relaxation often points to a better answer than it found.
        try_repacking(items, [&] { packing_.approach(items, model.decode(result.relaxed)); });
        if (!is_narrowed_) solve_narrowed(items, model.shares(result.relaxed), effort / 2);
      }
      refined = detail.refine(misfits);
    }
    if (gap() > 0 && !is_narrowed_)
      try_repacking(items, [&] { solve_with_margins(items, effort * work_per_effort / 4); });
    return gap();
  }

  /// Improves what `repack` leaves, and goes back to the packing before it if that cost less.
  void try_repacking(Packing::Items items, const auto& repack) {
    const std::vector<Assignment::Choice> best = packing_.choices(items);
    const double best_cost = packing_.cost(items);
    repack();
    packing_.improve(items);
    if (packing_.cost(items) > best_cost) packing_.adopt(items, best);
  }

  /// Packing pools to the brim is what is hard. Leaving those that do not pack a little emptier costs little.
  void solve_with_margins(Packing::Items items, double work) {
    constexpr double step = 0.015;
    PooledModel::Detail detail = least_detail(items);
    for (int attempt = 0; attempt < 30 && work > 0; ++attempt) {
      const PooledModel model(problem_, items, binding_, detail);
      const std::vector<double> values = model.mip().solve(work).values;
      if (values.empty()) return;
      const std::set<std::uint32_t> crowded = packing_.adopt(items, model.decode(values)).pools;
      if (crowded.empty()) return;
      for (const std::uint32_t pool : crowded) detail.held_back[pool] += step;
    }
  }

  /// Solves again with only the options that the relaxation uses, beside the best answer so far.
  void solve_narrowed(Packing::Items items, const std::vector<Assignment::Share>& shares, double effort) {
    Assignment narrowed{problem_.capacity, problem_.pools, {}};
    std::vector<std::vector<std::uint32_t>> kept;
    for (const std::uint32_t item : items) {
      const Assignment::Choice& best = packing_.choices()[item];
      Assignment::Option now = problem_.items[item].options[best.option];
      for (std::uint32_t number = 0; number < best.bins.size(); ++number) now.pieces[number].home = best.bins[number];
      narrowed.items.push_back({{std::move(now)}});
      kept.push_back({best.option});
    }
    for (const Assignment::Share& share : shares) {
      if (share.option == kept[share.item][0]) continue;
      narrowed.items[share.item].options.push_back(problem_.items[items[share.item]].options[share.option]);
      kept[share.item].push_back(share.option);
    }
    std::vector<Assignment::Choice> choices = Solver(narrowed, true).solve(effort).choices;
    for (std::size_t i = 0; i < items.size(); ++i) choices[i].option = kept[i][choices[i].option];
    packing_.adopt(items, std::move(choices));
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

Assignment::Relaxed Assignment::relax(double effort) const { return Solver(*this, false).relax(effort); }

void Assignment::write_lp(const std::filesystem::path& path) const {
  Mip mip;
  std::vector<Mip::Terms> rows(capacity.size());
  const auto use = [&](std::size_t row, std::size_t column, Amount amount) {
    // As shares of the capacity, since solvers' tolerances suit numbers near 1.
    if (amount > 0)
      rows[row].push_back(
          {column, static_cast<double>(amount) / static_cast<double>(std::max<Amount>(capacity[row], 1))});
  };
  // Returns the terms of which one is set if the piece is in any bin.
  const auto add_bins = [&](const Piece& piece, double cost) {
    Mip::Terms bins;
    for (std::size_t bin = 0; bin < pools[piece.pool].bins; ++bin) {
      bins.push_back({mip.add_integer(cost, 1), 1});
      for (std::size_t d = 0; d < dimension_count; ++d)
        use(pools[piece.pool].row(bin, d), bins.back().column, piece.size[d]);
    }
    return bins;
  };
  for (const Item& item : items) {
    Mip::Terms all;
    for (const Option& option : item.options) {
      const Mip::Terms taken = option.pieces.empty() ? Mip::Terms{{mip.add_integer(option.cost, 1), 1}}
                                                     : add_bins(option.pieces[0], option.cost);
      for (const Mip::Term& term : taken) {
        all.push_back(term);
        for (const Use& used : option.uses) use(used.row, term.column, used.amount);
      }
      for (std::uint32_t number = 1; number < option.pieces.size(); ++number) {
        Mip::Terms as_the_first = add_bins(option.pieces[number], 0);
        for (const Mip::Term& term : taken) as_the_first.push_back({term.column, -1});
        mip.add_row(std::move(as_the_first), 0, 0);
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
