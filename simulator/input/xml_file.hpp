#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"

namespace kumosim {

/// An XML file that knows the lines of its elements.
class XmlFile {
public:
  /// Throws InputError. `options` are pugixml's.
  explicit XmlFile(const fs::path& path, unsigned options = pugi::parse_default);

  [[nodiscard]] const Location& where() const { return file_; }
  [[nodiscard]] Location where(const pugi::xml_node& element) const { return line_of(element.offset_debug()); }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] pugi::xml_document& document() { return document_; }

private:
  [[nodiscard]] Location line_of(std::ptrdiff_t offset) const;

  Location file_;
  std::string text_;
  std::vector<std::ptrdiff_t> line_starts_{0};
  pugi::xml_document document_;
};

}  // namespace kumosim
