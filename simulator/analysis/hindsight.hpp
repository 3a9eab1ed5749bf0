#pragma once

#include "policy/scenario.hpp"

namespace kumosim {

/// No policy could have admitted more of the requests that belong to the window than this.
///
/// Requests are grouped so that those of a group are all present at one moment, and GLPK finds the most of each
/// group that fit together. Without departures there is one group, and the bound is exact when it is proven.
/// Requests that can wait or fall back count as admitted if they fit an empty platform.
std::size_t most_admissible(const Scenario& scenario);

}  // namespace kumosim
