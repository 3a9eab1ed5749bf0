#pragma once

#include <memory>

#include "policy/search/choices.hpp"

namespace kumosim {

using SharedPlacement = std::shared_ptr<const Placement>;

/// The sites, variants and pools that the tasks of a request could have on an empty platform, within its limits.
/// Requests of one shape have the same.
class Prospects {
public:
  struct Prospect {
    Metrics least;             ///< on any devices of its pools
    Binding only;              ///< for one task
    Pick pick;                 ///< for several
    SharedPlacement if_empty;  ///< once it has been asked for
  };

  /// The request must outlive this. If it has more than `most` picks, none is listed.
  Prospects(const Planner& planner, const Request& request, double most);

  [[nodiscard]] const std::vector<Prospect>& list() const { return list_; }
  /// Whether the list holds all.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  /// Null for a request of one task.
  [[nodiscard]] const Choices* choices() const { return choices_.get(); }

  /// Of a request of one task.
  const SharedPlacement& placement_of(std::size_t prospect);
  /// A pick with each instance on the first device of its pool, whether it fits or not, and without routes.
  [[nodiscard]] Placement outline_of(const Pick& pick) const;
  /// How many instances of a placement would get another site or variant.
  [[nodiscard]] std::size_t count_moved(const Prospect& prospect, const Placement& before) const;

private:
  void list_picks(double most);

  const Planner& planner_;
  const Request& request_;
  std::unique_ptr<Choices> choices_;
  std::vector<Prospect> list_;
  bool is_whole_ = true;
};

/// Where a unit's first instance is.
const Binding& first_binding(const Choices& choices, const Placement& placement, std::size_t unit);

}  // namespace kumosim
