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
  /// What needs room in any one bin of a pool.
  struct Piece {
    std::uint32_t pool;
    Resources size;
    std::uint32_t home = none;  ///< the bin in which it is now
  };
  struct Option {
    double cost = 0;
    SmallVector<Use, 2> uses;
    SmallVector<Piece, 1> pieces;
  };
  /// Option 0, with each piece at home, is where the item is now. All items must fit so.
  struct Item {
    std::vector<Option> options;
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
    SmallVector<std::uint32_t, 1> bins;  ///< by piece
  };
  struct Solution {
    std::vector<Choice> choices;
    double cost = 0;
    double gap = 0;  ///< no solution costs less than cost - gap
  };

  /// The part of an item that takes an option, if items may be divided.
  struct Share {
    std::uint32_t item;
    std::uint32_t option;
    double part;
  };
  struct Relaxed {
    std::vector<Share> shares;
    double bound = 0;  ///< no solution costs less
  };

  std::vector<Amount> capacity;
  std::vector<Pool> pools;
  std::vector<Item> items;

  /// Never costs more than leaving all items where they are. `effort` scales the work allowed for each independent
  /// part of the problem; 1 is a few seconds at most.
  [[nodiscard]] Solution solve(double effort) const;
  /// The best if items may be divided, and each pool is one big bin.
  [[nodiscard]] Relaxed relax(double effort) const;
  /// The plain model, with a binary for each piece of an option and each bin, for another solver.
  void write_lp(const std::filesystem::path& path) const;
};

}  // namespace kumosim
