#include "input/import/link_speed.hpp"

#include <map>
#include <regex>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace kumosim {
namespace {

enum Group { times = 1, family, level, carrier, low, high, prefix, unit, times_after };

/// The line rates of SONET, SDH, the T and E carriers, and Ethernet.
double standard_rate(const std::smatch& match) {
  constexpr double oc_1 = 51.84e6;
  static const std::map<std::string, double> carriers{
      {"ds0", 64e3},     {"t1", 1.544e6},   {"ds1", 1.544e6}, {"t2", 6.312e6}, {"ds2", 6.312e6},
      {"t3", 44.736e6},  {"ds3", 44.736e6}, {"e1", 2.048e6},  {"e2", 8.448e6}, {"e3", 34.368e6},
      {"e4", 139.264e6}, {"fe", 100e6},     {"ge", 1e9},      {"gbe", 1e9},    {"gige", 1e9}};
  if (match[family].matched)
    return oc_1 * (lower_case(match.str(family)) == "stm" ? 3 : 1) * parse_number(match.str(level));
  return carriers.at(replace_all(lower_case(match.str(carrier)), "-", ""));
}

/// Nobody gives a speed to three decimals that are all zero.
DecimalMark mark_of(const std::string& number) {
  return number.ends_with(",000") ? DecimalMark::point : DecimalMark::unknown;
}

double stated_rate(const std::smatch& match) {
  const std::string per_second = match.str(prefix) + (match[unit] == "B/s" ? "B/s" : "bit/s");
  const double rate =
      8 * parse_quantity(match.str(low) + " " + per_second, Unit::bandwidth, mark_of(match.str(low))).value;
  // In "512-2M", the low end is in the unit below.
  const bool is_in_smaller_unit = match[high].matched && parse_number(match.str(low), mark_of(match.str(low))) >
                                                             parse_number(match.str(high), mark_of(match.str(high)));
  return is_in_smaller_unit ? rate / 1000 : rate;
}

}  // namespace

std::optional<double> speed_in_label(const std::string& label) {
  static const std::regex pattern(
      R"((?:\b([0-9]+) ?[x*] ?|\b))"
      R"((?:(OC|STM|STS)[- ]?([0-9]+)(?:/[0-9/]+)?c?(?![0-9a-wyz])|)"
      R"((DS-?[0-3]|T-?[1-3]|E-?[1-4]|FE|GE|GbE|GigE)s?(?![0-9a-wyz])|)"
      R"(([0-9][0-9.,]*)(?: ?(?:-|to) ?([0-9][0-9.,]*))? ?([KMGT]?)(bps|bit|b/s|(?:b|e|be|ige)?\b)))"
      R"((?: ?[x*] ?([0-9]+)\b(?! ?[KMGT.,]))?)",
      std::regex::icase);
  if (label.size() > 200) return {};
  std::optional<double> lowest;
  for (std::sregex_iterator next(label.begin(), label.end(), pattern); next != std::sregex_iterator(); ++next) {
    const std::smatch& match = *next;
    const bool is_a_bare_number = match[low].matched && match.length(prefix) == 0 && match.length(unit) < 3;
    if (is_a_bare_number) continue;
    try {
      const Group multiplier = match[times].matched ? times : times_after;
      const double count = match[multiplier].matched ? parse_number(match.str(multiplier)) : 1;
      const double speed = count * (match[low].matched ? stated_rate(match) : standard_rate(match));
      if (speed >= 1 && speed < 1e17) lowest = std::min(speed, lowest.value_or(speed));
    } catch (const ValueError&) {
      return {};  // reported among the edges with no speed
    }
  }
  return lowest;
}

}  // namespace kumosim
