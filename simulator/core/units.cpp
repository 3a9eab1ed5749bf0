#include "core/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

using Factor = std::optional<double>;

struct UnitText {
  std::string_view name;
  std::string_view example;
};

UnitText text_of(Unit unit) {
  constexpr std::array<UnitText, 12> texts{{{"number", "1.5"},
                                            {"fraction", "10%"},
                                            {"time", "10 s"},
                                            {"size", "10 MB"},
                                            {"bandwidth", "10 Mbps"},
                                            {"frequency", "10/s"},
                                            {"price", "10/month"},
                                            {"power", "10 W"},
                                            {"energy price", "10/kWh"},
                                            {"carbon intensity", "10 g/kWh"},
                                            {"time per size", "10 s/GB"},
                                            {"cores", "10 cores"}}};
  return texts.at(static_cast<std::size_t>(unit));
}

Factor look_up(std::string_view unit, const std::map<std::string, double, std::less<>>& table) {
  const auto found = table.find(unit);
  return found == table.end() ? Factor{} : found->second;
}

/// `in_ps` is set for the "Mb" of "Mbps": there a small b is a bit whatever the case of the prefix.
Factor bytes_in(std::string_view unit, bool in_ps = false) {
  if (unit.empty()) return {};
  const std::string lower = lower_case(unit);
  const std::size_t power = std::string_view("kmgtp").find(lower[0]) + 1;  // 0 without a prefix
  const bool binary = power > 0 && lower.size() > 1 && lower[1] == 'i';
  const std::size_t prefix = (power > 0 ? 1 : 0) + (binary ? 1 : 0);
  const double scale = std::pow(binary ? 1024.0 : 1000.0, static_cast<double>(power));
  if (unit.substr(prefix) == "B") return scale;
  if (unit.substr(prefix) != "b") {
    const Factor base = look_up(lower.substr(prefix), {{"byte", 1}, {"bytes", 1}, {"bit", 0.125}, {"bits", 0.125}});
    return base ? *base * scale : base;
  }
  if (power > 0 && unit == lower && !in_ps) {
    const std::string capital = std::string(1, "KMGTP"[power - 1]) + (binary ? "i" : "");
    throw ValueError(fmt::format("{0} may mean bits or bytes; write {1}bit or {1}B", in_quotes(unit), capital));
  }
  return scale / 8;
}

template <class Above, class Below>
Factor quotient(std::string_view unit, Above above, Below below) {
  const std::string slashed = replace_all(" " + std::string(unit), " per ", "/");
  const std::size_t slash = slashed.find('/');
  if (slash == std::string::npos) return {};
  const Factor top = above(trim(std::string_view(slashed).substr(0, slash)));
  const Factor bottom = below(trim(std::string_view(slashed).substr(slash + 1)));
  return top && bottom ? *top / *bottom : Factor{};
}

Factor factor_of(std::string_view unit, Unit kind, std::string& currency) {
  const std::string lower = lower_case(unit);
  const auto bytes = [](std::string_view text) { return bytes_in(text); };
  const auto money = [&](std::string_view text) { return currency = text, Factor{1}; };
  const auto kwh = [](std::string_view text) { return look_up(lower_case(text), {{"kwh", 1}, {"mwh", 1000}}); };
  const auto months = [](std::string_view text) {
    const Factor seconds = seconds_in(text);
    return seconds ? *seconds / seconds_per_month : seconds;
  };
  switch (kind) {
    case Unit::number:
      return look_up(unit, {{"", 1}});
    case Unit::fraction:
      return look_up(unit, {{"", 1}, {"%", 0.01}});
    case Unit::time:
      return seconds_in(unit);
    case Unit::size:
      return bytes_in(unit);
    case Unit::bandwidth:
      if (unit.ends_with("BPS")) throw ValueError(in_quotes(unit) + " may mean bits or bytes; write as Mbps or MB/s");
      return lower.ends_with("ps") ? bytes_in(unit.substr(0, unit.size() - 2), true)
                                   : quotient(unit, bytes, seconds_in);
    case Unit::frequency:
      if (lower.ends_with("hz")) return look_up(lower, {{"hz", 1}, {"khz", 1e3}});
      return quotient(
          unit,
          [](std::string_view text) {
            return look_up(text, {{"", 1}});
          },
          seconds_in);
    case Unit::price:
      return quotient(unit, money, months);
    case Unit::power:
      return look_up(unit, {{"mW", 1e-3}, {"W", 1}, {"w", 1}, {"kW", 1e3}, {"KW", 1e3}, {"MW", 1e6}});
    case Unit::energy_price:
      return quotient(unit, money, kwh);
    case Unit::carbon_intensity:
      return quotient(
          lower,
          [](std::string_view text) {
            return look_up(text, {{"g", 1}, {"gco2", 1}, {"kg", 1e3}});
          },
          kwh);
    case Unit::time_per_size:
      return quotient(unit, seconds_in, bytes);
    case Unit::cores:
      return look_up(lower, {{"", 1}, {"core", 1}, {"cores", 1}});
  }
  return {};
}

std::string with_prefix(double value, std::initializer_list<std::pair<double, const char*>> prefixes) {
  const auto* chosen = std::ranges::find_if(prefixes, [&](auto& prefix) { return value >= prefix.first; });
  if (chosen == prefixes.end()) --chosen;
  return fmt::format("{:.4g} {}", value / chosen->first, chosen->second);
}

}  // namespace

std::optional<double> seconds_in(std::string_view unit) {
  static const std::map<std::string, double, std::less<>> table{{"ns", 1e-9},
                                                                {"nsec", 1e-9},
                                                                {"us", 1e-6},
                                                                {"µs", 1e-6},
                                                                {"μs", 1e-6},
                                                                {"usec", 1e-6},
                                                                {"ms", 1e-3},
                                                                {"msec", 1e-3},
                                                                {"millisecond", 1e-3},
                                                                {"s", 1},
                                                                {"sec", 1},
                                                                {"second", 1},
                                                                {"min", 60},
                                                                {"minute", 60},
                                                                {"h", 3600},
                                                                {"hr", 3600},
                                                                {"hour", 3600},
                                                                {"d", 86'400},
                                                                {"day", 86'400},
                                                                {"week", 604'800},
                                                                {"mo", seconds_per_month},
                                                                {"month", seconds_per_month},
                                                                {"year", 365 * 86'400.0}};
  const std::string lower = lower_case(unit);
  const Factor exact = look_up(lower, table);
  return exact || lower.size() < 3 || !lower.ends_with('s') ? exact : look_up(lower.substr(0, lower.size() - 1), table);
}

std::string_view unit_of(std::string_view text) { return trim(trim(text).substr(number_length(trim(text)))); }

Quantity parse_quantity(std::string_view text, Unit unit, DecimalMark mark) {
  const std::string plain(trim(with_plain_characters(text)));
  const std::string_view digits = std::string_view(plain).substr(0, number_length(plain));
  const std::string_view suffix = unit_of(plain);
  const std::string_view example = text_of(unit).example;
  if (means_infinity(plain))
    throw ValueError(fmt::format("{} is infinite, but this must be a finite {} such as \"{}\"", in_quotes(text),
                                 unit_name(unit), example));
  if (digits.empty())
    throw ValueError(fmt::format("{} is not a {} such as \"{}\"", in_quotes(text), unit_name(unit), example));
  // Nobody writes a price to three decimals with a comma, and everybody writes "8,000".
  if (unit == Unit::price && mark == DecimalMark::unknown) mark = DecimalMark::point;
  const double number = parse_number(digits, mark);
  if (number < 0) throw ValueError(in_quotes(text) + " must not be negative");
  if (number == 0 && suffix.empty()) return {};
  Quantity result;
  const Factor factor = factor_of(suffix, unit, result.currency);
  if (!factor && suffix.empty()) {
    throw ValueError(
        fmt::format("{} has no unit; write for example \"{}{}\"", in_quotes(text), digits, example.substr(2)));
  }
  if (!factor) {
    throw ValueError(
        fmt::format("{} is not a {}; write for example \"{}\"", in_quotes(text), unit_name(unit), example));
  }
  result.value = number * *factor;
  if (result.value > limits::largest_number) throw ValueError(in_quotes(text) + " is too large");
  if (result.value > 0 && result.value < 1 / limits::largest_number)
    throw ValueError(in_quotes(text) + " is too small");
  return result;
}

bool same_currency(std::string_view written, std::string_view currency) {
  static const std::map<std::string, std::string_view, std::less<>> signs{{"$", "usd cad aud nzd sgd hkd twd mxn"},
                                                                          {"€", "eur"},
                                                                          {"£", "gbp"},
                                                                          {"¥", "jpy cny"},
                                                                          {"￥", "jpy cny"},
                                                                          {"円", "jpy"},
                                                                          {"yen", "jpy"}};
  const auto stands_for = [](const std::string& sign, const std::string& code) {
    return signs.contains(sign) && signs.at(sign).find(code) != std::string_view::npos;
  };
  const std::string a = lower_case(written);
  const std::string b = lower_case(currency);
  return a.empty() || b.empty() || a == b || stands_for(a, b) || stands_for(b, a);
}

void check_currency(std::string_view written, std::string_view currency) {
  if (!same_currency(written, currency))
    throw ValueError(fmt::format("is in {}, but the currency is {}", in_quotes(written), in_quotes(currency)));
}

std::string_view unit_name(Unit unit) { return text_of(unit).name; }

std::string format_quantity(double value, Unit unit) {
  if (std::isinf(value)) return "unlimited";
  if (value == 0) return unit == Unit::time ? "0 s" : "0";
  switch (unit) {
    case Unit::time:
      return with_prefix(value, {{86'400, "d"}, {3600, "h"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "us"}, {1e-9, "ns"}});
    case Unit::size:
      return with_prefix(value, {{1e12, "TB"}, {1e9, "GB"}, {1e6, "MB"}, {1e3, "kB"}, {1, "B"}});
    case Unit::bandwidth:
      return with_prefix(value * 8, {{1e9, "Gbps"}, {1e6, "Mbps"}, {1e3, "kbps"}, {1, "bps"}});
    case Unit::fraction:
      return fmt::format("{:.4g}%", value * 100);
    case Unit::number:
      return format_number(value);
    default:
      return format_number(value) + std::string(text_of(unit).example.substr(2));
  }
}

}  // namespace kumosim
