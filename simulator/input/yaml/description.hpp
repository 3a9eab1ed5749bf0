#pragma once

#include <string>

#include "core/schema.hpp"

namespace kumosim {

std::vector<std::string> top_level_keys(const std::vector<Value::Declare>& kinds_of_file);
/// A JSON Schema for files that any of these describe.
std::string json_schema(const std::vector<Value::Declare>& kinds_of_file);
/// Tables of the keys of these named kinds of file, in Markdown.
std::string reference_tables(const std::vector<std::pair<std::string, Value::Declare>>& kinds_of_file);

}  // namespace kumosim
