#include "model/resources.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace kumosim {

Amount to_amount(double value, std::size_t dimension) {
  const double scaled = value * dimensions.at(dimension).scale;
  if (scaled > 1e15) throw ValueError("is too large");
  // Rounded down, so that three thirds fit, after a nudge that undoes the error of decimal fractions.
  return std::max<Amount>(value > 0 ? 1 : 0, static_cast<Amount>(std::floor(scaled * (1 + 1e-15) + 1e-6)));
}

Amount amount_of(const Claims& claims, ResourceId resource) {
  const auto found = std::ranges::lower_bound(claims, resource, {}, &Claim::resource);
  return found != claims.end() && found->resource == resource ? found->amount : 0;
}

Amount gauge_amount(double load) {
  constexpr double highest = 1000;  // so that the sum over all tenants can be counted
  return std::max<Amount>(1, std::llround(std::min(load, highest) * gauge_scale));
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
