#pragma once

#include <string>
#include <string_view>

#include "policy/planner.hpp"

namespace kumosim {

struct Rejection {
  std::string_view cause;  ///< in a word
  std::string reason;      ///< in full
  bool is_cut_short = false;
};

/// The cause for a request that was neither placed nor turned away before the window closed.
constexpr std::string_view still_waiting = "still_waiting";

inline Rejection never_served() { return {still_waiting, "it was still waiting when the run ended"}; }
inline Rejection declined() { return {"policy", "the policy declined it"}; }

/// Why a request fits nowhere: the limit, device or link that stands in the way at each site.
Rejection explain_rejection(const Planner& planner, const Request& request, const Ledger& ledger);

}  // namespace kumosim
