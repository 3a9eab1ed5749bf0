#pragma once

#include <vector>

#include "input/yaml/document.hpp"

namespace kumosim {

/// A dotted path and the YAML to put there, from --set or a sweep.
struct Override {
  std::string key;
  std::string value;
  Location where;
  fs::path folder;
  DocumentPtr document{};  ///< if read_value() has been called
};

/// Reads "KEY=VALUE" from the command line.
Override parse_override(const std::string& assignment, const std::string& option);

/// Loads a file with all that it includes: `extends`, and paths in place of `platform` and `workload`.
DocumentPtr compose(const fs::path& path);
/// Reads the value now, with any files that it includes, and not at each use.
void read_value(Override& change);
/// A copy with one value replaced.
DocumentPtr with_override(const DocumentPtr& document, Override change);

}  // namespace kumosim
