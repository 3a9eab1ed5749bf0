#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "optimize/assignment.hpp"

namespace kumosim {

/// A solution to an assignment that is being changed, with the room that it leaves.
class Packing {
public:
  using Choice = Assignment::Choice;
  using Items = std::span<const std::uint32_t>;

  struct Misfits {
    std::set<std::uint32_t> pools;  ///< in which no bins were found
    std::set<std::uint32_t> rows;   ///< that are overfull

    [[nodiscard]] bool empty() const { return pools.empty() && rows.empty(); }
  };

  /// With every item where it is now.
  explicit Packing(const Assignment& problem);

  [[nodiscard]] const std::vector<Choice>& choices() const { return choices_; }
  [[nodiscard]] std::vector<Choice> choices(Items items) const;
  [[nodiscard]] double cost(Items items) const;

  /// Gives the items the wanted options at once, finding bins for the pieces that have none. Changes nothing unless
  /// they fit.
  Misfits adopt(Items items, std::vector<Choice> wanted);
  /// Comes as near to the wanted options as room allows.
  void approach(Items items, const std::vector<Choice>& wanted);
  /// Moves single items to cheaper options, and back to their own bins, until none can.
  void improve(Items items);

private:
  [[nodiscard]] const Assignment::Option& option_of(std::uint32_t item, const Choice& choice) const {
    return problem_.items[item].options[choice.option];
  }
  void add(const Assignment::Piece& piece, std::uint32_t bin, Amount sign);
  void add(std::uint32_t item, const Choice& choice, Amount sign);
  [[nodiscard]] std::uint32_t find_bin(const Assignment::Piece& piece) const;
  std::optional<Choice> take_room(std::uint32_t item, std::uint32_t option);
  std::optional<Choice> take_cheapest(std::uint32_t item);
  bool try_move(std::uint32_t item, std::uint32_t option);
  bool refill(Items items, const std::vector<Choice>& wanted);
  std::set<std::uint32_t> find_bins(Items items, std::vector<Choice>& wanted);
  [[nodiscard]] std::set<std::uint32_t> overfull_rows(Items items, const std::vector<Choice>& wanted) const;

  const Assignment& problem_;
  std::vector<Amount> room_;
  std::vector<Choice> choices_;
};

}  // namespace kumosim
