#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/schema.hpp"

namespace kumosim {

struct Document;
using DocumentPtr = std::shared_ptr<const Document>;

/// A YAML value that knows where it was written. Aliases and merge keys are resolved.
struct Document {
  enum class Kind { null, scalar, list, mapping };
  using Entry = std::pair<Name, DocumentPtr>;

  Kind kind = Kind::null;
  Location where;
  std::shared_ptr<const fs::path> folder;  ///< that its paths are relative to
  std::string text;
  std::vector<DocumentPtr> items;
  std::vector<Entry> entries;
  bool aliased = false;        ///< another value refers to it
  bool implied = false;        ///< made only to hold what --set puts below it
  bool holds_anchors = false;  ///< for the rest of its file, as the value of a top-level key

  /// By exact key, or else as a keyword. Null if there is none.
  [[nodiscard]] DocumentPtr find(std::string_view key) const;
};

/// Throws InputError for bad syntax, repeated keys, and text past the limits of size and nesting.
DocumentPtr parse_yaml(const std::string& text, const Location& origin, const fs::path& folder);
DocumentPtr load_yaml(const fs::path& path);

/// `replaced` gives other text for some scalars.
using Replacements = std::map<const Document*, std::string>;
std::string to_yaml(const Document& document, const Replacements& replaced = {}, bool on_one_line = false);
std::string yaml_string(const std::string& text);

}  // namespace kumosim
