#include "input/xml_file.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace kumosim {

XmlFile::XmlFile(const fs::path& path, unsigned options)
    : file_(Location::of_file(path)), text_(read_file(path, limits::graph_file_bytes)) {
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(static_cast<std::ptrdiff_t>(i) + 1);
  }
  const pugi::xml_parse_result parsed = document_.load_buffer(text_.data(), text_.size(), options);
  if (!parsed) throw InputError(line_of(parsed.offset), std::string("this is not valid XML: ") + parsed.description());
}

Location XmlFile::line_of(std::ptrdiff_t offset) const {
  return file_.at(static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()), 1);
}

}  // namespace kumosim
