#pragma once

#include <string>
#include <string_view>

#include "policy/planner.hpp"

namespace kumosim {

struct Rejection {
  std::string_view cause;  ///< in a word
  std::string reason;      ///< in full
};

/// Why a request fits nowhere: the limit, device or link that stands in the way at each site.
Rejection explain_rejection(const Planner& planner, const Request& request, const Ledger& ledger);

}  // namespace kumosim
