#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kumosim {

/// Which of "1.500" and "1,500" means one and a half.
enum class DecimalMark { unknown, point, comma };

/// Reads a number that may have a sign, an exponent and thousands separators.
double parse_number(std::string_view text, DecimalMark mark = DecimalMark::unknown);
std::uint64_t parse_count(std::string_view text, DecimalMark mark = DecimalMark::unknown);
/// The decimal mark that this text proves, if it is a number that can be read only one way.
DecimalMark decimal_mark_of(std::string_view text);
/// How much of the start of the text is a number.
std::size_t number_length(std::string_view text);
/// Keyboards and spreadsheets put other spaces before a unit and between groups of digits, and some write digits wide.
std::string with_plain_characters(std::string_view text);
bool means_infinity(std::string_view text);

}  // namespace kumosim
