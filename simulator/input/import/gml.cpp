#include <algorithm>
#include <pugixml.hpp>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/import/network.hpp"

namespace kumosim {
namespace {

/// GML is keys, each followed by a word, a quoted string, or more keys in brackets.
class Tokens {
public:
  Tokens(std::string_view text, Location file) : text_(text), file_(std::move(file)) {}

  [[nodiscard]] Location where() const { return file_.at(line_, 1); }

  /// Empty at the end.
  std::string_view next() {
    for (take(text_.find_first_not_of(" \t\r\n")); text_.starts_with('#'); take(text_.find_first_not_of(" \t\r\n")))
      take(text_.find('\n'));
    if (!text_.starts_with('"')) return take(std::max<std::size_t>(text_.find_first_of(" \t\r\n[]\""), 1));
    const std::size_t end = text_.find('"', 1);
    if (end == std::string_view::npos) throw InputError(where(), "a quotation mark is never closed");
    return take(end + 1);
  }

private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = text_.substr(0, length);
    line_ += static_cast<std::size_t>(std::ranges::count(taken, '\n'));
    text_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view text_;
  Location file_;
  std::size_t line_ = 1;
};

/// Strings hold characters beyond ASCII as XML entities.
std::string value_of(std::string_view token) {
  if (!token.starts_with('"')) return std::string(token);
  pugi::xml_document holder;
  holder.load_string(("<a v=" + std::string(token) + "/>").c_str());
  return holder.first_child().attribute("v").value();
}

}  // namespace

ImportNotes import_gml(const ImportOptions& options, const fs::path& folder) {
  const std::string text = read_file(options.file, limits::graph_file_bytes);
  Tokens tokens(text, Location::of_file(options.file));
  GraphFile graph;
  GraphItem* item = nullptr;
  std::size_t depth = 0;
  bool are_directed = false;
  for (std::string key; !(key = lower_case(tokens.next())).empty();) {
    if (key == "]" && depth > 0) {
      if (--depth == 1) item = nullptr;
      continue;
    }
    const std::string_view value = tokens.next();
    if (key[0] == ']' || key[0] == '[' || key[0] == '"' || value.empty() || value == "]")
      throw InputError(tokens.where(), "this is not valid GML: a key and a value should stand at " + in_quotes(key));
    if (value != "[") {
      if (item != nullptr && depth == 2) item->attributes.try_emplace(key, value_of(value));
      if (depth == 1 && key == "directed") are_directed = value == "1";
    } else if (++depth == 2 && (key == "node" || key == "edge")) {
      item = &(key == "node" ? graph.nodes : graph.edges).emplace_back(GraphItem{{}, tokens.where()});
    }
  }
  if (depth > 0) throw InputError(tokens.where(), "this is not valid GML: a bracket is never closed");
  for (GraphItem& edge : graph.edges) edge.is_directed = are_directed;
  return write_network(graph, options, folder);
}

}  // namespace kumosim
