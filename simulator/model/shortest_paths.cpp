#include "model/shortest_paths.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/property_map/function_property_map.hpp>

namespace kumosim {

struct ShortestPaths::Graph : boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc> {
  using compressed_sparse_row_graph::compressed_sparse_row_graph;
  using Base = compressed_sparse_row_graph;
};

ShortestPaths::ShortestPaths(std::size_t vertices, const std::vector<Arc>& arcs, std::function<bool(ChannelId)> usable)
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

const std::vector<ShortestPaths::Step>& ShortestPaths::tree_from(std::size_t origin) {
  constexpr std::size_t most_cached_steps = 32'000'000;
  if (!trees_[origin].empty()) return trees_[origin];
  if (cached_steps_ > most_cached_steps) forget();
  cached_steps_ += trees_.size();
  std::vector<Step>& tree = trees_[origin];
  tree.resize(trees_.size());
  using Edge = Graph::edge_descriptor;
  const Graph::Base& graph = *graph_;
  struct Recorder : boost::default_dijkstra_visitor {
    std::vector<Step>* steps;
    void edge_relaxed(Edge edge, const Graph::Base& in) const {
      (*steps)[in[edge].to] = {static_cast<std::uint32_t>(in[edge].from), in[edge].channel};
    }
  };
  const auto length = [&](Edge edge) { return usable_(graph[edge].channel) ? graph[edge].length : infinity; };
  boost::dijkstra_shortest_paths_no_color_map(
      graph, origin, boost::weight_map(boost::make_function_property_map<Edge>(length)).visitor(Recorder{{}, &tree}));
  return tree;
}

bool ShortestPaths::append(std::size_t from, std::size_t to, Route& route) {
  const std::vector<Step>& tree = tree_from(from);
  if (from != to && !tree[to].channel.valid()) return false;
  const auto first = static_cast<std::ptrdiff_t>(route.size());
  for (std::size_t at = to; at != from; at = tree[at].previous) route.push_back(tree[at].channel);
  std::reverse(route.begin() + first, route.end());
  return true;
}

}  // namespace kumosim
