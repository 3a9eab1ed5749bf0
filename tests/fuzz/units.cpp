#include "core/units.hpp"

#include <cmath>
#include <cstdlib>

#include "core/error.hpp"
#include "input/tables/timestamp.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kumosim;
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  try {
    if (const auto stamp = Timestamp::parse(text);
        stamp && !std::isfinite(stamp->seconds + static_cast<double>(stamp->days(DateOrder::day_first).value_or(0))))
      std::abort();
    const double value =
        parse_quantity(text, static_cast<Unit>(data[0] % 12), static_cast<DecimalMark>(data[0] / 12 % 3)).value;
    if (!std::isfinite(value) || value < 0) std::abort();
    parse_count(text);
  } catch (const ValueError&) {
    return 0;
  }
  return 0;
}
