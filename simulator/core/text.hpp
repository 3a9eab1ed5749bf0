#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace kumosim {

/// No-break, narrow, thin and wide.
constexpr std::array<std::string_view, 4> odd_spaces{"\u00a0", "\u202f", "\u2009", "\u3000"};

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// The cause of an error, for text that is not.
std::string not_utf8(std::string_view text);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// In double quotes and cut to a readable length, for messages.
std::string in_quotes(std::string_view text);
/// Ten significant digits, which hides rounding noise. Empty for a value that is not finite.
std::string format_number(double value);

}  // namespace kumosim
