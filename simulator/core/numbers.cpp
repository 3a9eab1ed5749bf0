#include "core/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_group_space(char c) { return c == ' ' || c == '_' || c == '\''; }

/// Whether the text is digits in threes, as "12,345,678".
bool is_grouped(std::string_view text, char separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::vector<std::string> groups = split(text, separator);
  const auto digits = [](const std::string& group) { return std::ranges::all_of(group, is_digit); };
  return groups.size() > 1 && std::ranges::all_of(groups, digits) && !groups[0].empty() && groups[0].size() <= 3 &&
         groups[0][0] != '0' && std::all_of(groups.begin() + 1, groups.end(), [](auto& g) { return g.size() == 3; });
}

std::optional<double> plain_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value + 0.0;  // turns -0 into 0
}

std::optional<double> separated_number(const std::string& text, DecimalMark mark) {
  if (const DecimalMark proven = decimal_mark_of(text); proven != DecimalMark::unknown) mark = proven;
  if (mark == DecimalMark::unknown && is_grouped(text, ',')) {
    throw ValueError(fmt::format("{} is ambiguous; write {} or {}", in_quotes(text), replace_all(text, ",", ""),
                                 replace_all(text, ",", ".")));
  }
  const char decimal = mark == DecimalMark::comma ? ',' : '.';
  const std::size_t point = std::min(text.find(decimal), text.size());
  std::string whole = text.substr(0, point);
  for (const char separator : {',', '.', ' ', '_', '\''}) {
    if (is_grouped(whole, separator)) std::erase(whole, separator);
  }
  return plain_number(point < text.size() ? whole + "." + text.substr(point + 1) : whole);
}

}  // namespace

std::string with_plain_characters(std::string_view text) {
  std::string result(text);
  if (is_ascii(text)) return result;
  constexpr std::array<std::pair<std::string_view, std::string_view>, 18> full_width{{{"−", "-"},
                                                                                      {"０", "0"},
                                                                                      {"１", "1"},
                                                                                      {"２", "2"},
                                                                                      {"３", "3"},
                                                                                      {"４", "4"},
                                                                                      {"５", "5"},
                                                                                      {"６", "6"},
                                                                                      {"７", "7"},
                                                                                      {"８", "8"},
                                                                                      {"９", "9"},
                                                                                      {"．", "."},
                                                                                      {"，", ","},
                                                                                      {"＋", "+"},
                                                                                      {"－", "-"},
                                                                                      {"／", "/"},
                                                                                      {"：", ":"},
                                                                                      {"％", "%"}}};
  for (const auto& [wide, plain] : full_width) result = replace_all(result, wide, plain);
  for (const std::string_view space : odd_spaces) result = replace_all(result, space, " ");
  return result;
}

bool means_infinity(std::string_view text) {
  const std::string word = lower_case(trim(text));
  return word == ".inf" || word == "+.inf" || word == "inf" || word == "infinity" || word == "unlimited";
}

std::size_t number_length(std::string_view text) {
  const auto digit_at = [&](std::size_t i) { return i < text.size() && is_digit(text[i]); };
  const auto sign_at = [&](std::size_t i) { return i < text.size() && (text[i] == '+' || text[i] == '-'); };
  std::size_t end = sign_at(0) ? 1 : 0;
  while (end < text.size() && (digit_at(end) || text[end] == '.' || text[end] == ',' ||
                               (is_group_space(text[end]) && end > 0 && digit_at(end + 1)))) {
    ++end;
  }
  if (end > 0 && end < text.size() && (text[end] == 'e' || text[end] == 'E')) {
    std::size_t exponent = sign_at(end + 1) ? end + 2 : end + 1;
    while (digit_at(exponent)) end = ++exponent;
  }
  return end;
}

DecimalMark decimal_mark_of(std::string_view text) {
  const std::string plain = with_plain_characters(text);
  text = trim(plain);
  const std::size_t last = text.find_last_of(".,");
  if (last == std::string_view::npos || number_length(text) != text.size()) return DecimalMark::unknown;
  const bool comma = text[last] == ',';
  const bool repeated = text.find(text[last]) != last;
  if (repeated != is_grouped(text, text[last])) return DecimalMark::unknown;
  return comma != repeated ? DecimalMark::comma : DecimalMark::point;
}

double parse_number(std::string_view text, DecimalMark mark) {
  text = trim(text);
  std::optional<double> value = mark == DecimalMark::comma ? std::nullopt : plain_number(text);
  if (!value) value = separated_number(std::string(trim(with_plain_characters(text))), mark);
  if (!value) throw ValueError(in_quotes(text) + " is not a number");
  if (std::abs(*value) > 10 * limits::largest_number) throw ValueError(in_quotes(text) + " is too large");
  return *value;
}

std::uint64_t parse_count(std::string_view text, DecimalMark mark) {
  std::uint64_t exact = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), exact);
  if (error == std::errc{} && end == text.data() + text.size()) return exact;
  // A count has no decimals, so a comma in "1,000" can only separate thousands.
  const double value = parse_number(text, mark == DecimalMark::unknown ? DecimalMark::point : mark);
  if (value < 0) throw ValueError(in_quotes(text) + " must not be negative");
  if (value != std::floor(value)) throw ValueError(in_quotes(text) + " is not a whole number");
  return static_cast<std::uint64_t>(value);
}

}  // namespace kumosim
