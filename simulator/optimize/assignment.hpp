#pragma once

#include <filesystem>
#include <vector>

#include "model/resources.hpp"

namespace kumosim {

/// Gives each item one of its options, at least total cost, without exceeding any capacity.
struct Assignment {
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Use {
    std::uint32_t row;
    Amount amount;

    auto operator<=>(const Use&) const = default;
  };
  /// An option uses some rows, and may need room in any one bin of a pool.
  struct Option {
    double cost = 0;
    SmallVector<Use, 2> uses;
    std::uint32_t pool = none;
    Resources size{};
  };
  /// Option 0 in its bin is where the item is now. All items must fit so.
  struct Item {
    std::vector<Option> options;
    std::uint32_t bin = none;
  };
  /// Bin b has a row for each dimension, starting at first_row + b * dimension_count.
  struct Pool {
    std::uint32_t first_row;
    std::uint32_t bins;

    [[nodiscard]] std::size_t row(std::size_t bin, std::size_t dimension) const {
      return first_row + bin * dimension_count + dimension;
    }
  };
  struct Choice {
    std::uint32_t option = 0;
    std::uint32_t bin = none;
  };
  struct Solution {
    std::vector<Choice> choices;
    double cost = 0;
    double gap = 0;  ///< no solution costs less than cost - gap
  };

  std::vector<Amount> capacity;
  std::vector<Pool> pools;
  std::vector<Item> items;

  /// Never costs more than leaving all items where they are. `effort` scales the work allowed for each independent
  /// part of the problem; 1 is a few seconds at most.
  [[nodiscard]] Solution solve(double effort) const;
  /// The plain model, with a binary for each item, option and bin, for another solver.
  void write_lp(const std::filesystem::path& path) const;
};

}  // namespace kumosim
