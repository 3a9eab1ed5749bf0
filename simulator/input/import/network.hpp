#pragma once

#include <map>

#include "core/error.hpp"
#include "input/import/importers.hpp"

namespace kumosim {

/// A node or an edge of a graph file. Attribute names are in lower case.
struct GraphItem {
  std::map<std::string, std::string> attributes;
  Location where;
  bool is_directed = false;

  /// The first of these attributes that it has, or nothing.
  [[nodiscard]] std::string get(std::initializer_list<const char*> names) const;
};

/// Nodes have an `id`, and edges a `source` and a `target`.
struct GraphFile {
  std::vector<GraphItem> nodes;
  std::vector<GraphItem> edges;
};

/// Writes platform.yaml, with a site for each node and a link for each edge.
ImportNotes write_network(const GraphFile& graph, const ImportOptions& options, const fs::path& folder);

}  // namespace kumosim
