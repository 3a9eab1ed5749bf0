#pragma once

#include "engine/outcome.hpp"

namespace kumosim {

/// The joules that a site's nodes and devices used in a span of time. Parts that are down use none.
double energy_of(const Platform& platform, SiteId site, const Usage& usage, double span);

}  // namespace kumosim
