#pragma once

#include "engine/usage.hpp"
#include "model/platform.hpp"

namespace kumosim {

/// The joules that a site's nodes and devices used in a span of time. Parts that are down use none.
double energy_of(const Platform& platform, SiteId site, const Usage& usage, double span);

}  // namespace kumosim
