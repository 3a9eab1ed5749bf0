#include "model/shortest_paths.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <set>

namespace kumosim {

struct ShortestPaths::Graph : boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc> {
  using compressed_sparse_row_graph::compressed_sparse_row_graph;
  using Base = compressed_sparse_row_graph;
};

ShortestPaths::ShortestPaths(std::size_t vertices, const std::vector<Arc>& arcs, IsOpen usable)
    : usable_(std::move(usable)), trees_(vertices) {
  std::vector<std::pair<std::size_t, std::size_t>> ends;
  ends.reserve(arcs.size());
  for (const Arc& arc : arcs) ends.emplace_back(arc.from, arc.to);
  graph_ =
      std::make_unique<Graph>(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), arcs.begin(), vertices);
}

ShortestPaths::~ShortestPaths() = default;

void ShortestPaths::forget() {
  if (cached_steps_ > 0) trees_.assign(trees_.size(), {});
  cached_steps_ = 0;
}

template <class MayTake>
ShortestPaths::Tree ShortestPaths::grow_tree(std::size_t origin, MayTake may_take) const {
  Tree tree(trees_.size());
  using Edge = Graph::edge_descriptor;
  const Graph::Base& graph = *graph_;
  struct Recorder : boost::default_dijkstra_visitor {
    Tree* last_arcs;
    void edge_relaxed(Edge edge, const Graph::Base& in) const { (*last_arcs)[in[edge].to] = &in[edge]; }
  };
  const auto length = [&](Edge edge) {
    const Arc& arc = graph[edge];
    return usable_(arc.channel) && may_take(arc) ? arc.length : infinity;
  };
  boost::dijkstra_shortest_paths_no_color_map(
      graph, origin, boost::weight_map(boost::make_function_property_map<Edge>(length)).visitor(Recorder{{}, &tree}));
  return tree;
}

const ShortestPaths::Tree& ShortestPaths::tree_from(std::size_t origin) {
  constexpr std::size_t most_cached_steps = 32'000'000;
  if (!trees_[origin].empty()) return trees_[origin];
  if (cached_steps_ > most_cached_steps) forget();
  cached_steps_ += trees_.size();
  trees_[origin] = grow_tree(origin, [](const Arc& /*arc*/) { return true; });
  return trees_[origin];
}

bool ShortestPaths::append(std::size_t from, std::size_t to, Route& route) {
  const Tree& tree = tree_from(from);
  if (from != to && tree[to] == nullptr) return false;
  const auto first = static_cast<std::ptrdiff_t>(route.size());
  for (std::size_t at = to; at != from; at = tree[at]->from) route.push_back(tree[at]->channel);
  std::reverse(route.begin() + first, route.end());
  return true;
}

/// Yen's algorithm: each further path leaves one that was found, at some vertex, by an arc that none has taken there.
std::vector<Route> ShortestPaths::shortest(std::size_t from, std::size_t to, const IsOpen& is_open,
                                           std::size_t most) const {
  using Path = std::vector<const Arc*>;
  std::vector<Path> found;
  std::set<std::pair<double, Path>> next;
  const auto branch = [&](Path path) {
    const std::size_t fork = path.empty() ? from : path.back()->to;
    std::set<const Arc*> taken;
    for (const Path& other : found) {
      if (other.size() > path.size() && std::equal(path.begin(), path.end(), other.begin()))
        taken.insert(other[path.size()]);
    }
    const Tree tree = grow_tree(fork, [&](const Arc& arc) {
      return is_open(arc.channel) && !taken.contains(&arc) && std::ranges::count(path, arc.to, &Arc::from) == 0;
    });
    if (tree[to] == nullptr) return;
    const auto shared = static_cast<std::ptrdiff_t>(path.size());
    for (std::size_t at = to; at != fork; at = tree[at]->from) path.insert(path.begin() + shared, tree[at]);
    double length = 0;
    for (const Arc* arc : path) length += arc->length;
    next.emplace(length, std::move(path));
  };
  std::vector<Route> routes;
  branch({});
  while (!next.empty() && routes.size() < most) {
    const Path path = found.emplace_back(next.extract(next.begin()).value().second);
    Route& route = routes.emplace_back();
    for (const Arc* arc : path) route.push_back(arc->channel);
    for (auto fork = path.begin(); fork != path.end() && routes.size() < most; ++fork) branch({path.begin(), fork});
  }
  return routes;
}

}  // namespace kumosim
