#pragma once

#include <map>
#include <set>

#include "optimize/mip.hpp"
#include "optimize/packing.hpp"

namespace kumosim {

/// A relaxed model of some items of an assignment. Like items are counted, not listed, and each pool is one big bin,
/// except for the `detailed` pools, which count the items of each size in each bin.
class PooledModel {
public:
  using Choice = Assignment::Choice;

  /// `binding` tells the rows that these items could overfill. `held_back` is a share of some pools that is not to
  /// be used; with any, the model is no longer a relaxation.
  PooledModel(const Assignment& problem, Packing::Items items, const std::vector<bool>& binding,
              const std::set<std::uint32_t>& detailed, const std::map<std::uint32_t, double>& held_back = {});

  [[nodiscard]] const Mip& mip() const { return mip_; }
  /// The cost of the items that a solution of the model stands for.
  [[nodiscard]] static double cost(double objective) { return objective / cost_scale; }
  [[nodiscard]] std::vector<double> encode(const std::vector<Choice>& choices) const;
  /// Items in pools without detail get no bin. Fractions are rounded.
  [[nodiscard]] std::vector<Choice> decode(const std::vector<double>& values) const;

  /// For each item, the options that the values use at all.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> support(const std::vector<double>& values) const;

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
  void add_capacity(const Loads& loads, const std::vector<Amount>& capacities);

  const Assignment& problem_;
  Packing::Items items_;
  std::vector<Class> classes_;
  std::map<Size, std::size_t> first_bin_column_;
  Mip mip_;
};

}  // namespace kumosim
