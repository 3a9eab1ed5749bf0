#include "input/import/network.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <optional>
#include <set>

#include "core/text.hpp"
#include "input/import/edge_attribute.hpp"
#include "input/import/link_speed.hpp"
#include "input/yaml/document.hpp"

namespace kumosim {
namespace {

struct Position {
  double latitude;
  double longitude;
};

double number_of(const GraphItem& item, const std::string& text) {
  try {
    return parse_number(text);
  } catch (const ValueError& failure) {
    throw InputError(item.where, failure.what());
  }
}

/// Along the great circle, at two thirds of the speed of light.
double fibre_latency(const Position& a, const Position& b) {
  constexpr double earth_radius_m = 6.371e6;
  constexpr double metres_per_second = 2e8;
  const auto radians = [](double degrees) { return degrees * std::numbers::pi / 180; };
  const auto haversine = [&](double degrees) { return std::pow(std::sin(radians(degrees) / 2), 2); };
  const double h = haversine(a.latitude - b.latitude) +
                   std::cos(radians(a.latitude)) * std::cos(radians(b.latitude)) * haversine(a.longitude - b.longitude);
  return 2 * earth_radius_m * std::asin(std::sqrt(std::clamp(h, 0.0, 1.0))) / metres_per_second;
}

bool is_planned(const GraphItem& edge) {
  for (const char* attribute : {"linkstatus", "status", "linklabel", "label", "linknote", "linktype"}) {
    const std::string text = lower_case(edge.get({attribute}));
    for (const char* word : {"planned", "future", "proposed", "under construction"}) {
      if (text.find(word) != std::string::npos) return true;
    }
  }
  return false;
}

class NetworkWriter {
public:
  NetworkWriter(const GraphFile& graph, const ImportOptions& options)
      : options_(options),
        usual_bandwidth_(options.bandwidth.empty() ? "1 Gbps" : options.bandwidth),
        usual_latency_(options.latency.empty() ? "5 ms" : options.latency),
        bandwidth_(Unit::bandwidth, options.bandwidth_attribute, graph),
        latency_(Unit::time, options.latency_attribute, graph) {
    if (parse_quantity(usual_bandwidth_, Unit::bandwidth).value == 0)
      throw ValueError("--bandwidth must be above zero");
    parse_quantity(usual_latency_, Unit::time);
  }

  void add_node(const GraphItem& node) {
    const std::string id = node.get({"id"});
    std::string label = node.get({"label", "name"});
    if (label.empty()) label = id.find_first_not_of("-0123456789") == std::string::npos ? "node " + id : id;
    if (!is_utf8(label)) throw InputError(node.where, not_utf8(label));
    label = replace_all(replace_all(label, "/", "-"), "\n", " ");
    std::string name = label;
    for (std::size_t copy = 2; !names_.insert(lower_case(name)).second; ++copy)
      name = fmt::format("{} ({})", label, copy);
    if (name != label) ++counts_.renamed;
    const std::string latitude = node.get({"latitude", "lat"});
    const std::string longitude = node.get({"longitude", "lon"});
    std::optional<Position> position;
    if (!latitude.empty() && !longitude.empty()) position = {number_of(node, latitude), number_of(node, longitude)};
    if (!position) ++counts_.unplaced;
    if (id.empty() || !sites_.try_emplace(id, GraphSite{yaml_string(name), position}).second)
      throw InputError(node.where, "a node needs an id of its own, not " + in_quotes(id));
    site_lines_ += fmt::format("  {}: {{}}\n", yaml_string(name));
  }

  void add_edge(const GraphItem& edge) {
    const GraphSite& from = end_of(edge, "source");
    const GraphSite& to = end_of(edge, "target");
    if (&from == &to) {
      ++counts_.loops;
      return;
    }
    if (is_planned(edge)) {
      ++counts_.planned;
      if (!options_.with_planned) return;
    }
    const GraphLink link{&from, &to, speed_of(edge), latency_.of(edge)};
    if (edge.is_directed && joins_its_reverse(link)) return;
    if (edge.is_directed) one_way_.emplace(std::pair(&from, &to), links_.size());
    if (!pairs_.insert(std::minmax({&from, &to})).second) ++counts_.parallel;
    links_.push_back(link);
  }

  ImportNotes finish(const GraphFile& graph, const fs::path& folder) {
    std::string text = "sites:\n" + site_lines_ + (links_.empty() ? "" : "links:\n");
    for (const GraphLink& link : links_) text += line_of(link);
    write_file(folder / "platform.yaml", text);
    return notes(graph);
  }

private:
  struct GraphSite {
    std::string name;  // as YAML
    std::optional<Position> position;
  };
  struct GraphLink {
    const GraphSite* from;
    const GraphSite* to;
    std::optional<double> bits_a_second;
    std::optional<double> latency;
  };
  using Ends = std::pair<const GraphSite*, const GraphSite*>;
  struct Counts {
    std::size_t renamed = 0;
    std::size_t unplaced = 0;
    std::size_t loops = 0;
    std::size_t planned = 0;
    std::size_t parallel = 0;
    std::size_t paired = 0;
    std::size_t unequal_pairs = 0;
    std::size_t stated = 0;
    std::size_t labelled = 0;
    std::size_t without_speed = 0;
    std::size_t without_latency = 0;
    double stated_bits = 0;
  };

  [[nodiscard]] const GraphSite& end_of(const GraphItem& edge, const char* which) const {
    const auto found = sites_.find(edge.get({which}));
    if (found != sites_.end()) return found->second;
    throw InputError(edge.where, fmt::format("the edge's {} {} is not a node", which, in_quotes(edge.get({which}))));
  }

  std::optional<double> speed_of(const GraphItem& edge) {
    if (const double bits = 8 * bandwidth_.of(edge).value_or(0); bits >= 1) {
      ++counts_.stated;
      counts_.stated_bits += bits;
      return bits;
    }
    for (const std::string& label : {edge.get({"linkspeed"}) + edge.get({"linkspeedunits"}), edge.get({"linklabel"}),
                                     edge.get({"label"}), edge.get({"linktype"})}) {
      const std::optional<double> bits = speed_in_label(label);
      if (!bits) continue;
      ++counts_.labelled;
      return bits;
    }
    return {};
  }

  /// A link carries data both ways, so the two directions of one make a single link, as good as the worse.
  bool joins_its_reverse(const GraphLink& link) {
    const auto reverse = one_way_.lower_bound({link.to, link.from});
    if (reverse == one_way_.end() || reverse->first != Ends(link.to, link.from)) return false;
    GraphLink& both = links_[reverse->second];
    one_way_.erase(reverse);
    ++counts_.paired;
    if (both.bits_a_second != link.bits_a_second || both.latency != link.latency) ++counts_.unequal_pairs;
    if (link.bits_a_second) both.bits_a_second = std::min(*link.bits_a_second, both.bits_a_second.value_or(infinity));
    both.latency = std::max(both.latency, link.latency);
    return true;
  }

  std::string line_of(const GraphLink& link) {
    std::vector<std::string> assumed;
    std::string bandwidth = yaml_string(usual_bandwidth_);
    if (link.bits_a_second) {
      bandwidth = format_number(*link.bits_a_second / 1e6) + " Mbps";
    } else {
      assumed.emplace_back("bandwidth");
      ++counts_.without_speed;
    }
    std::string latency = yaml_string(usual_latency_);
    if (link.latency) {
      latency = format_number(1000 * *link.latency) + " ms";
    } else if (link.from->position && link.to->position) {
      latency = fmt::format("{:.4f} ms", 1000 * fibre_latency(*link.from->position, *link.to->position));
    } else {
      assumed.emplace_back("latency");
      ++counts_.without_latency;
    }
    return fmt::format("  - {{from: {}, to: {}, bandwidth: {}, latency: {}}}{}{}\n", link.from->name, link.to->name,
                       bandwidth, latency, assumed.empty() ? "" : "  # assumed: ", fmt::join(assumed, " and "));
  }

  [[nodiscard]] ImportNotes notes(const GraphFile& graph) const {
    ImportNotes notes;
    const auto count = [](std::vector<std::string>& lines, std::size_t number, const std::string& text) {
      if (number > 0) lines.push_back(fmt::format("{} {}", number, text));
    };
    notes.read.push_back(fmt::format("{} nodes, {} edges, {} with speeds totalling {} Gbit/s", graph.nodes.size(),
                                     graph.edges.size(), counts_.stated, format_number(counts_.stated_bits / 1e9)));
    count(notes.read, counts_.parallel, "parallel edges, which are kept");
    count(notes.read, counts_.paired, "pairs of directed edges, each of which is one link");
    count(notes.skipped, counts_.loops, "edges from a node to itself");
    if (options_.with_planned) {
      count(notes.assumed, counts_.planned, "edges that are planned or for the future are in service");
    } else {
      count(notes.skipped, counts_.planned, "edges that are planned or for the future; keep them with --with-planned");
    }
    notes.assumed.emplace_back(
        "every edge carries data both ways; with no latency, at 200,000 km/s along the great circle");
    for (const EdgeAttribute* attribute : {&bandwidth_, &latency_}) {
      if (!attribute->assumption().empty()) notes.assumed.push_back(attribute->assumption());
    }
    count(notes.assumed, counts_.unequal_pairs, "pairs differ in their two directions, and are as good as the worse");
    count(notes.assumed, counts_.labelled, "edges have a speed only in their label; of a range, the low end is taken");
    count(notes.assumed, counts_.without_speed,
          fmt::format("edges have no speed and get the default of {}; choose another with --bandwidth",
                      usual_bandwidth_));
    count(notes.assumed, counts_.unplaced,
          fmt::format("nodes have no coordinates, so {} edges get the default of {}; choose another with --latency",
                      counts_.without_latency, usual_latency_));
    count(notes.assumed, counts_.renamed, "nodes repeat a label and get a number after it");
    return notes;
  }

  const ImportOptions& options_;
  std::string usual_bandwidth_;
  std::string usual_latency_;
  EdgeAttribute bandwidth_;
  EdgeAttribute latency_;
  std::map<std::string, GraphSite> sites_;
  std::set<std::string> names_;
  std::string site_lines_;
  std::vector<GraphLink> links_;
  std::set<Ends> pairs_;
  std::multimap<Ends, std::size_t> one_way_;  // directed edges whose reverse has not come yet
  Counts counts_;
};

}  // namespace

std::string GraphItem::get(std::initializer_list<const char*> names) const {
  for (const char* name : names) {
    const auto found = attributes.find(name);
    if (found != attributes.end() && !trim(found->second).empty()) return std::string(trim(found->second));
  }
  return {};
}

ImportNotes write_network(const GraphFile& graph, const ImportOptions& options, const fs::path& folder) {
  if (graph.nodes.empty()) throw InputError(Location::of_file(options.file), "the file has no graph with nodes");
  NetworkWriter writer(graph, options);
  for (const GraphItem& node : graph.nodes) writer.add_node(node);
  for (const GraphItem& edge : graph.edges) writer.add_edge(edge);
  return writer.finish(graph, folder);
}

}  // namespace kumosim
