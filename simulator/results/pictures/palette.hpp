#pragma once

#include <array>
#include <cstddef>

namespace kumosim {

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart, then paler ones.
inline const char* colour(std::size_t index) {
  constexpr std::array colours{"#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#999999",
                               "#80B8D8", "#F2CF80", "#80CEB9", "#E5BCD3", "#AAD9F4", "#EAAE80", "#F7F1A0", "#CCCCCC"};
  return colours.at(index % colours.size());
}

}  // namespace kumosim
