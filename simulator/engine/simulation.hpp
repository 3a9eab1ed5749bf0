#pragma once

#include "engine/observer.hpp"
#include "engine/outcome.hpp"
#include "policy/scenario.hpp"

namespace kumosim {

/// Runs a scenario to its end: to its duration if it has one, and then until all that has started is over.
Outcome simulate(Scenario& scenario, Observer& observer);

}  // namespace kumosim
