#pragma once

#include "core/units.hpp"

/// The parameters of SimGrid's default network model, LV08, which stands for TCP.
namespace kumosim::tcp {

/// A transfer begins to send after this many times the latency of its route, which stands for slow start.
constexpr double latency_factor = 13.01;
/// The part of its share of a link that carries payload.
constexpr double bandwidth_factor = 0.97;
/// The part of its share that it also takes of each link on the way back.
constexpr double acknowledgements = 0.05;

/// The share that the largest window allows.
constexpr double window_limit(double latency) { return latency > 0 ? 4'194'304 / (2 * latency) : infinity; }

/// Transfers share a link in inverse proportion to this. `seconds_a_byte` is summed over the links of the route.
constexpr double penalty(double latency, double seconds_a_byte) {
  return latency > 0 ? latency + 20'537 * seconds_a_byte : 1;
}

}  // namespace kumosim::tcp
