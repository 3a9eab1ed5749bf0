#include "input/yaml/source_text.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The length of the space other than a plain one that the text starts with, or 0.
std::size_t odd_space_at(std::string_view text) {
  for (const std::string_view space : odd_spaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string line_with_plain_layout(std::string_view line) {
  std::string result;
  bool is_in_key = true;
  bool is_in_brackets = false;
  bool is_in_quotes = false;
  while (!line.empty()) {
    const std::size_t length = odd_space_at(line);
    if (length == 0) {
      is_in_key &= !result.ends_with(": ");
      is_in_brackets |= line[0] == '{' || line[0] == '[';
      is_in_quotes ^= line[0] == '"';
      result += line[0];
      line.remove_prefix(1);
      continue;
    }
    const std::string_view space = line.substr(0, length);
    line.remove_prefix(length);
    const std::string_view before = trim(result);
    const bool indents = before.find_first_not_of("- ") == nowhere;
    const bool is_beside_mark = before.ends_with(':') || before.ends_with(',') || line.starts_with(':');
    const bool is_layout = indents || ((is_in_key || is_in_brackets) && is_beside_mark);
    result += is_layout && !is_in_quotes ? " " : space;
  }
  return result;
}

std::size_t indentation_of(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

bool starts_with_key(std::string_view line) {
  line = trim(line);
  if (line.starts_with("- ")) line.remove_prefix(2);
  const std::size_t end = line.find_first_of(": ");
  return end != nowhere && end > 0 && line[end] == ':' && (end + 1 == line.size() || line[end + 1] == ' ');
}

}  // namespace

void check_size(const std::string& text, const Location& origin) {
  std::size_t line = 1;
  std::size_t depth = 0;
  std::size_t marks = 0;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (depth > 0 && std::string_view(",:?[{&*!\"'").find(letter) != nowhere) ++marks;
    if (letter == '[' || letter == '{') ++depth;
    if ((letter == ']' || letter == '}') && depth > 0) --depth;
    if (depth > 10 * limits::yaml_depth)
      throw InputError(origin.at(line, 1),
                       fmt::format("the nesting is deeper than the limit of {}", limits::yaml_depth));
    if (marks > 3 * limits::yaml_values)
      throw InputError(origin.at(line, 1),
                       fmt::format("the file has more than the limit of {} values", limits::yaml_values));
  }
}

std::string with_plain_layout(const std::string& text) {
  if (is_ascii(text) || !is_utf8(text)) return text;
  std::string result;
  for (const std::string& line : split(text, '\n')) result += line_with_plain_layout(line) + "\n";
  result.pop_back();
  return result;
}

std::optional<std::size_t> line_with_tight_colon(const std::string& text, std::size_t last_line) {
  const std::vector<std::string> lines = split(text, '\n');
  for (std::size_t number = std::min(last_line, lines.size()); number > 0 && number + 1 >= last_line; --number) {
    const std::string_view line = trim(lines[number - 1]);
    const std::size_t colon = line.find_first_of(": \"'{[#");
    const bool is_tight = colon != nowhere && colon + 1 < line.size() && line[colon] == ':' && line[colon + 1] != ' ';
    if (is_tight) return number;
  }
  return {};
}

bool is_never_closed(std::string_view text, std::size_t position) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return false;  // the parser counts UTF-16 otherwise
  const std::size_t opening = text.find_first_of("\"'|>\n", position);
  if (opening == nowhere || (text[opening] != '"' && text[opening] != '\'')) return false;
  const char quote = text[opening];
  std::size_t own_indentation = nowhere;
  for (std::size_t at = opening + 1; at < text.size(); ++at) {
    const bool is_escape = quote == '"' ? text[at] == '\\' : text.substr(at, 2) == "''";
    if (is_escape) {
      ++at;
    } else if (text[at] == quote) {
      return false;
    } else if (text[at] == '\n') {
      if (own_indentation == nowhere)
        own_indentation = text.substr(text.rfind('\n', opening) + 1).find_first_not_of("- ");
      const std::string_view line = text.substr(at + 1, text.find('\n', at + 1) - at - 1);
      if (indentation_of(line) <= own_indentation && starts_with_key(line)) return true;
    }
  }
  return true;
}

}  // namespace kumosim
