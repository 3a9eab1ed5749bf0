#pragma once

#include <vector>

#include "model/placement.hpp"

namespace kumosim {

/// The places that a deployment's invocations come from. It is empty if they all come from its source.
std::vector<Place> origins_of(const Platform& platform, const InvocationPlan& plan, const Placement& placement);

}  // namespace kumosim
