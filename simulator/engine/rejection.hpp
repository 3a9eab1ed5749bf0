#pragma once

#include "engine/outcome.hpp"
#include "policy/planner.hpp"

namespace kumosim {

/// Fills in why a request fits nowhere: the limit, device or link that stands in the way at each site.
void explain_rejection(const Planner& planner, const Request& request, const Ledger& ledger, RequestOutcome& outcome);

}  // namespace kumosim
