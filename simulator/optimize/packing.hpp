#pragma once

#include <optional>
#include <span>
#include <vector>

#include "optimize/assignment.hpp"

namespace kumosim {

/// A solution to an assignment that is being changed, with the room that it leaves.
class Packing {
public:
  using Choice = Assignment::Choice;
  using Items = std::span<const std::uint32_t>;

  /// With every item where it is now.
  explicit Packing(const Assignment& problem);

  [[nodiscard]] const std::vector<Choice>& choices() const { return choices_; }
  [[nodiscard]] std::vector<Choice> choices(Items items) const;
  [[nodiscard]] double cost(Items items) const;

  /// Gives the items the wanted options at once, finding bins for those that name none. Changes nothing and
  /// returns false if they do not fit; pools in which no bins were found are added to `crowded`.
  bool adopt(Items items, std::vector<Choice> wanted, std::vector<std::uint32_t>& crowded);
  /// Comes as near to the wanted options as room allows.
  void approach(Items items, const std::vector<Choice>& wanted);
  /// Moves single items to cheaper options, and back to their own bins, until none can.
  void improve(Items items);

private:
  void add(std::uint32_t item, Choice choice, Amount sign);
  [[nodiscard]] bool fits(const Assignment::Option& option, std::uint32_t bin) const;
  [[nodiscard]] std::uint32_t own_bin(std::uint32_t item, std::uint32_t option) const;
  [[nodiscard]] std::optional<Choice> find_room(std::uint32_t item, std::uint32_t option) const;
  bool try_move(std::uint32_t item, std::uint32_t option);
  bool refill(Items items, const std::vector<Choice>& wanted);
  bool pack(Items items, std::vector<Choice>& wanted, std::span<std::size_t> members, std::size_t& steps);

  const Assignment& problem_;
  std::vector<Amount> room_;
  std::vector<Choice> choices_;
};

}  // namespace kumosim
