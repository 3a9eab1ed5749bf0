#pragma once

#include <map>
#include <set>

#include "optimize/mip.hpp"
#include "optimize/packing.hpp"

namespace kumosim {

/// A relaxed model of some items of an assignment. Like items are counted, not listed, and each pool is one big bin.
class PooledModel {
public:
  using Choice = Assignment::Choice;

  /// Where the model looks closer.
  struct Detail {
    std::set<std::uint32_t> patterned_pools;  ///< see add_patterns()
    std::set<std::uint32_t> patterned_rows;
    std::set<std::uint32_t> counted_pools;  ///< in which it counts the pieces of each size in each bin
    /// A share of some pools that is not to be used. With any, the model is no longer a relaxation.
    std::map<std::uint32_t, double> held_back;

    /// Looks one step closer at what did not fit. Returns false if it cannot.
    bool refine(const Packing::Misfits& misfits);
  };

  /// `binding` tells the rows that these items could overfill.
  PooledModel(const Assignment& problem, Packing::Items items, const std::vector<bool>& binding, const Detail& detail);

  [[nodiscard]] const Mip& mip() const { return mip_; }
  /// The cost of the items that a solution of the model stands for.
  [[nodiscard]] static double cost(double objective) { return objective / cost_scale; }
  [[nodiscard]] std::vector<double> encode(const std::vector<Choice>& choices) const;
  /// Only pieces in counted pools get a bin. Fractions are rounded.
  [[nodiscard]] std::vector<Choice> decode(const std::vector<double>& values) const;

  /// The options that the values use at all. An item is named by its place among those of the model.
  [[nodiscard]] std::vector<Assignment::Share> shares(const std::vector<double>& values) const;

private:
  /// Keeps small differences of cost above the solver's tolerance.
  static constexpr double cost_scale = 1000;

  struct Class {
    std::vector<std::size_t> members;
    std::size_t first_column = 0;
  };
  using Size = std::pair<std::uint32_t, Resources>;
  using Loads = std::vector<std::pair<std::size_t, Amount>>;

  [[nodiscard]] const Assignment::Item& item(std::size_t i) const { return problem_.items[items_[i]]; }
  void group_like_items(const std::vector<bool>& binding);
  void add_bins(const Size& size, Mip::Terms sent, std::map<std::size_t, Loads>& row_loads);
  void add_capacity(const Loads& loads, const std::vector<Amount>& capacities);
  void add_patterns(const Loads& loads, const std::vector<Amount>& capacities);

  const Assignment& problem_;
  Packing::Items items_;
  std::vector<Class> classes_;
  std::map<Size, std::size_t> first_bin_column_;
  Mip mip_;
};

}  // namespace kumosim
