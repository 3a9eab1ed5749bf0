#include <algorithm>
#include <pugixml.hpp>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/import/network.hpp"

namespace kumosim {

ImportNotes import_graphml(const ImportOptions& options, const fs::path& folder) {
  const std::string text = read_file(options.file, limits::graph_file_bytes);
  const Location file = Location::of_file(options.file);
  std::vector<std::ptrdiff_t> line_starts{0};
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n') line_starts.push_back(static_cast<std::ptrdiff_t>(i) + 1);
  }
  const auto locate = [&](std::ptrdiff_t offset) {
    return file.at(static_cast<std::size_t>(std::ranges::upper_bound(line_starts, offset) - line_starts.begin()), 1);
  };
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    throw InputError(locate(parsed.offset), std::string("this is not valid XML: ") + parsed.description());
  }
  const pugi::xml_node root = document.child("graphml");
  std::map<std::string, std::string> names;
  std::map<std::string, GraphItem> defaults;
  for (const pugi::xml_node key : root.children("key")) {
    const std::string& name = names[key.attribute("id").value()] =
        lower_case(key.attribute("attr.name").as_string(key.attribute("id").value()));
    if (!key.child("default").empty())
      defaults[key.attribute("for").value()].attributes[name] = key.child_value("default");
  }
  GraphFile graph;
  for (const pugi::xml_node element : root.child("graph").children()) {
    const std::string kind = element.name();
    if (kind == "hyperedge" || !element.child("graph").empty())
      throw InputError(locate(element.offset_debug()), "hyperedges and nested graphs cannot be imported");
    if (kind != "node" && kind != "edge") continue;
    GraphItem& item = (kind == "node" ? graph.nodes : graph.edges)
                          .emplace_back(GraphItem{defaults[kind].attributes, locate(element.offset_debug())});
    for (const pugi::xml_node data : element.children("data"))
      item.attributes[names[data.attribute("key").value()]] = data.child_value();
    for (const pugi::xml_attribute attribute : element.attributes())
      item.attributes[attribute.name()] = attribute.value();
  }
  return write_network(graph, options, folder);
}

}  // namespace kumosim
