#pragma once

#include <map>

#include "model/resources.hpp"
#include "optimize/mip.hpp"

namespace kumosim {

/// By size, the terms that count the pieces that have it.
using CountsBySize = std::map<Amount, Mip::Terms, std::greater<>>;

/// Lets the pieces be no more than a blend of the ways to fill each bin. This arc-flow model is nearly as tight as
/// packing them, adds no integers, and does not depend on the solver's tolerance. Adds nothing and returns false if
/// there are too many ways.
bool add_patterns(Mip& mip, const CountsBySize& counts, const std::vector<Amount>& capacities);

}  // namespace kumosim
