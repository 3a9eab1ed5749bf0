#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "core/numbers.hpp"

namespace kumosim {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double seconds_per_month = 30 * 86'400.0;
constexpr double joules_per_kwh = 3.6e6;

/// What a quantity measures. Values are held in seconds, bytes, watts and money per month.
enum class Unit {
  number,
  fraction,
  time,
  size,
  bandwidth,
  frequency,
  price,
  power,
  energy_price,
  carbon_intensity,
  time_per_size,
  cores,
};

struct Quantity {
  double value = 0;
  std::string currency;  ///< if the text names one
};

/// Reads "10 Mbps" and its like. Throws ValueError for a missing or wrong unit and for a negative value.
Quantity parse_quantity(std::string_view text, Unit unit, DecimalMark mark = DecimalMark::unknown);
/// What follows the number in "10 Mbps".
std::string_view unit_of(std::string_view text);
/// The length of "ms", "hours" and their like.
std::optional<double> seconds_in(std::string_view unit);

/// Whether a code or sign, as "JPY" or "¥", can stand for this currency. Either may be empty.
bool same_currency(std::string_view written, std::string_view currency);
/// Throws ValueError if it cannot.
void check_currency(std::string_view written, std::string_view currency);

std::string_view unit_name(Unit unit);
/// With a fitting prefix, in a form that parse_quantity reads.
std::string format_quantity(double value, Unit unit);

}  // namespace kumosim
