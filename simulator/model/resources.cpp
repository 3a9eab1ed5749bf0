#include "model/resources.hpp"

#include <cmath>

#include "core/error.hpp"

namespace kumosim {

Amount to_amount(double value, std::size_t dimension) {
  const double scaled = value * dimensions.at(dimension).scale;
  if (scaled > 1e15) throw ValueError("is too large");
  // Rounded down, so that three thirds fit, after a nudge that undoes the error of decimal fractions.
  return std::max<Amount>(value > 0 ? 1 : 0, static_cast<Amount>(std::floor(scaled * (1 + 1e-15) + 1e-6)));
}

std::string describe(const Resources& resources) {
  std::string text;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (resources[d] == 0) continue;
    text += (text.empty() ? "" : ", ") +
            format_quantity(static_cast<double>(resources[d]) / dimensions[d].scale, dimensions[d].unit);
    if (d >= logic) text += " " + std::string(dimensions[d].name);
  }
  return text;
}

}  // namespace kumosim
