#pragma once

#include "optimize/selection.hpp"
#include "policy/search/choices.hpp"

namespace kumosim {

/// A flow that has connections between two tasks, or between a task and the source.
struct Hop {
  std::uint32_t flow;
  std::size_t connection;  ///< one of them
  std::size_t count;
  /// Among the units of a replica; none for the source.
  std::optional<std::size_t> from;
  std::optional<std::size_t> to;
};
std::vector<Hop> hops_of(const Choices& choices);

/// A menu as a Selection in which no pick costs more than it really does, and each fits that really fits. It takes
/// tasks to be as near each other as their devices allow, and knows nothing of own flows and tasks that meet.
/// Vertex 0 and the last one are the source, and unit u is vertex u + 1, with its options in the order of the menu.
/// Without `may_overload`, overloaded devices and links do not fit.
Selection relax(const Choices& choices, const Menu& menu, bool may_overload);
/// What a pick of that selection stands for.
Pick pick_from(const Menu& menu, const Selection::Pick& chosen);

/// The least that a flow costs between two options, of which null is the source. Its uses name channels, not rows.
std::optional<Selection::Cost> least_crossing(const Choices& choices, const Hop& hop, const TaskOption* from,
                                              const TaskOption* to);

}  // namespace kumosim
