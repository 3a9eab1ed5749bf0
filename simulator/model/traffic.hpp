#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace kumosim {

using TrafficPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// The ways in which senders can be joined to receivers.
const std::vector<std::string>& traffic_names();
/// Who sends to whom. Throws ValueError if the pattern does not suit the two counts.
TrafficPairs traffic_pairs(const std::string& name, std::size_t senders, std::size_t receivers);

}  // namespace kumosim
