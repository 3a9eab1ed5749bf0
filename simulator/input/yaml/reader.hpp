#pragma once

#include <map>

#include "input/yaml/document.hpp"

namespace kumosim {

/// What reading a document found besides its values.
struct Reading {
  /// Gives the copy that is to be read in place of a file.
  using Redirect = std::function<fs::path(const fs::path&)>;

  Redirect redirect;
  Diagnostics errors;
  std::vector<std::string> warnings;
  std::vector<std::pair<const Document*, fs::path>> files;  ///< that it names
  std::map<std::string, Location> currencies;
};

/// Reads a document as `declare` describes it. Errors are gathered in `reading`.
void read_document(const Document& document, const std::string& name, Reading& reading, const Value::Declare& declare);

}  // namespace kumosim
