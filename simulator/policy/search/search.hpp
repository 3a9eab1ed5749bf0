#pragma once

#include "optimize/selection.hpp"
#include "policy/search/choices.hpp"

namespace kumosim {

/// Finds the best pick of a request's choices. A relaxation proposes picks, the most promising first. Each is mapped,
/// routed and predicted in full, until the relaxation promises nothing better than the best of them.
class Search {
public:
  Search(const Choices& choices, const Objective& objective, const Wishes& wishes = {})
      : choices_(choices),
        request_(choices.request()),
        objective_(objective),
        wishes_(wishes),
        steps_(2e5 * wishes.effort),
        work_(3e7 * wishes.effort) {}

  /// Looks for a pick in the menu that beats all before it.
  void look_at(Menu menu);
  /// Looks at all that the application and the wishes allow.
  void look_at_all();
  /// Tries one pick before any other, and returns whether it is as good as the metrics. It must outlive the search.
  bool matches(const std::vector<TaskOption>& options, const Metrics& metrics);

  [[nodiscard]] const Pick& pick() const { return pick_; }
  [[nodiscard]] Best result() const;

private:
  [[nodiscard]] bool is_wanted(const Metrics& least) const;
  [[nodiscard]] bool is_done() const { return wishes_.takes_any && best_ && best_->metrics.overload == 0; }
  [[nodiscard]] Menu promising(const Menu& menu, std::size_t most_sites) const;
  void widen(const Menu& menu, bool may_overload);
  void solve(const Menu& menu, bool may_overload);
  bool settle(Selection& selection, const Menu& menu);
  bool minimise(Selection selection, const Menu& menu, const Metrics& weights, const Selection::Limit& limit);
  void climb(const Menu& menu);
  std::optional<Metrics> attempt(const Pick& pick);
  bool is_as_promised(const Selection& selection, const Menu& menu, const Selection::Pick& pick);

  const Choices& choices_;
  const Request& request_;
  const Objective& objective_;
  Wishes wishes_;
  std::optional<Placement> best_;
  Pick pick_;
  std::map<Pick, std::optional<Metrics>> tried_;
  bool is_cut_short_ = false;
  // What is left to spend, counted so that no result depends on the speed of the machine.
  double steps_;  // tasks and connections that are mapped and routed
  double work_;   // as Mip::solve() counts it
};

}  // namespace kumosim
