#pragma once

#include "input/keys/workload_keys.hpp"

namespace kumosim {

/// Speeds up, shuffles, cuts and inflates the requests from `first` on, as their file asks.
/// Throws ValueError if they cannot reach its demand.
void redraw_requests(const RequestFile& file, const Platform& platform, Random random, std::size_t first,
                     Workload& workload);

}  // namespace kumosim
