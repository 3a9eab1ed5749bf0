#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "input/import/network.hpp"
#include "input/xml_file.hpp"

namespace kumosim {
namespace {

/// yEd keeps labels among a node's or an edge's graphics.
bool is_drawn_label(const pugi::xml_node& element) {
  const std::string_view name = element.name();
  return (name.ends_with(":NodeLabel") || name.ends_with(":EdgeLabel")) && !trim(element.child_value()).empty();
}

/// Those of the graph, and then those of the groups in it.
std::vector<pugi::xml_node> elements_of(const pugi::xml_node& graph) {
  std::vector<pugi::xml_node> elements(graph.begin(), graph.end());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const pugi::xml_node group = elements[i].child("graph");
    elements.insert(elements.end(), group.begin(), group.end());
  }
  return elements;
}

}  // namespace

ImportNotes import_graphml(const ImportOptions& options, const fs::path& folder) {
  XmlFile file(options.file);
  const pugi::xml_node root = file.document().child("graphml");
  std::map<std::string, std::string> names;
  std::map<std::string, GraphItem> defaults;
  for (const pugi::xml_node key : root.children("key")) {
    const std::string& name = names[key.attribute("id").value()] =
        lower_case(key.attribute("attr.name").as_string(key.attribute("id").value()));
    const std::string domain = key.attribute("for").as_string("all");
    for (const char* kind : {"node", "edge"}) {
      if (!key.child("default").empty() && (domain == kind || domain == "all"))
        defaults[kind].attributes[name] = key.child_value("default");
    }
  }
  GraphFile graph;
  std::set<std::string> groups;
  for (const pugi::xml_node element : elements_of(root.child("graph"))) {
    const std::string kind = element.name();
    if (kind == "hyperedge") throw InputError(file.where(element), "hyperedges cannot be imported");
    if (kind == "node" && !element.child("graph").empty()) {
      groups.insert(element.attribute("id").value());
      continue;
    }
    if (kind != "node" && kind != "edge") continue;
    GraphItem& item = (kind == "node" ? graph.nodes : graph.edges)
                          .emplace_back(GraphItem{defaults[kind].attributes, file.where(element)});
    for (const pugi::xml_node data : element.children("data"))
      item.attributes[names[data.attribute("key").value()]] = data.child_value();
    for (const pugi::xml_attribute attribute : element.attributes())
      item.attributes[attribute.name()] = attribute.value();
    if (const pugi::xml_node drawn = element.find_node(is_drawn_label); !drawn.empty() && item.get({"label"}).empty())
      item.attributes["label"] = drawn.child_value();
    const bool are_directed = std::string_view(element.parent().attribute("edgedefault").value()) == "directed";
    item.is_directed = element.attribute("directed").as_bool(are_directed);
  }
  for (const GraphItem& edge : graph.edges) {
    if (groups.contains(edge.get({"source"})) || groups.contains(edge.get({"target"})))
      throw InputError(edge.where, "this edge ends at a group; join it to one of the group's nodes");
  }
  return write_network(graph, options, folder);
}

}  // namespace kumosim
