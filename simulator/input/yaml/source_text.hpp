#pragma once

#include <optional>
#include <string>

#include "core/error.hpp"

/// What must be seen to in the text of a YAML file, because the parser does not.
namespace kumosim {

/// The parser reads a whole bracketed value ahead, at great cost in memory, before it reports any of it. Throws
/// InputError if the text passes the limits of nesting or of values.
void check_size(const std::string& text, const Location& origin);

/// Makes the no-break and wide spaces plain that indent a line, or stand beside the colon of a key.
std::string with_plain_layout(const std::string& text);

/// Whether the quoted text that begins at or after this position on its line runs on into the keys that follow it, or
/// to the end of the file.
bool is_never_closed(std::string_view text, std::size_t position);
/// This line or the one above it, if it starts as "seed:5" does. The parser notices that only at the next key.
std::optional<std::size_t> line_with_tight_colon(const std::string& text, std::size_t last_line);

}  // namespace kumosim
