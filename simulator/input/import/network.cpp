#include "input/import/network.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <optional>
#include <regex>
#include <set>

#include "core/text.hpp"
#include "core/units.hpp"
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

/// Bits a second from a label such as "2,5 Gbps", "2x10G" or "1-10 Gbit/s"; of a range, the low end.
std::optional<double> speed_in_label(const std::string& label) {
  static const std::regex pattern(
      R"((?:([0-9]+) ?[x*] ?)?([0-9][0-9.,]*)(?: ?(?:-|to) ?[0-9.,]+)? ?([KMGT])(bps|bit|b/s|b$|$))",
      std::regex::icase);
  std::smatch match;
  if (label.size() > 200 || !std::regex_search(label, match, pattern)) return {};
  try {
    const double count = match[1].matched ? parse_number(match.str(1)) : 1;
    const double speed =
        count * 8 *
        parse_quantity(match.str(2) + match.str(3) + (match[4] == "B/s" ? "B/s" : "bit/s"), Unit::bandwidth).value;
    return speed >= 1 && speed < 1e17 ? std::optional(speed) : std::nullopt;
  } catch (const ValueError&) {
    return {};  // reported among the edges with no speed
  }
}

class NetworkWriter {
public:
  explicit NetworkWriter(const ImportOptions& options)
      : bandwidth_(options.bandwidth.empty() ? "1 Gbps" : options.bandwidth),
        latency_(options.latency.empty() ? "5 ms" : options.latency) {
    if (parse_quantity(bandwidth_, Unit::bandwidth).value == 0) throw ValueError("--bandwidth must be above zero");
    parse_quantity(latency_, Unit::time);
  }

  void add_node(const GraphItem& node) {
    const std::string id = node.get({"id"});
    const std::string label(trim(replace_all(node.get({"label", "name"}), "/", "-")));
    std::string name = label.empty() ? "node " + replace_all(id, "/", "-") : label;
    for (std::size_t copy = 2; !names_.insert(lower_case(name)).second; ++copy)
      name = fmt::format("{} ({})", label, copy);
    renamed_ += !label.empty() && name != label ? 1 : 0;
    const std::string latitude = node.get({"latitude", "lat"});
    const std::string longitude = node.get({"longitude", "lon"});
    std::optional<Position> position;
    if (!latitude.empty() && !longitude.empty()) position = {number_of(node, latitude), number_of(node, longitude)};
    unplaced_ += position ? 0 : 1;
    if (id.empty() || !sites_.try_emplace(id, yaml_string(name), position).second)
      throw InputError(node.where, "a node needs an id of its own, not " + in_quotes(id));
    site_lines_ += fmt::format("  {}: {{}}\n", yaml_string(name));
  }

  void add_edge(const GraphItem& edge) {
    const auto end = [&](const char* which) {
      const auto found = sites_.find(edge.get({which}));
      if (found == sites_.end())
        throw InputError(edge.where,
                         fmt::format("the edge's {} {} is not a node", which, in_quotes(edge.get({which}))));
      return found->second;
    };
    const auto [from, here] = end("source");
    const auto [to, there] = end("target");
    if (from == to) return void(++loops_);
    parallel_ += pairs_.insert(std::minmax({from, to})).second ? 0 : 1;
    std::optional<double> speed;
    if (const std::string raw = edge.get({"linkspeedraw"}); !raw.empty() && number_of(edge, raw) >= 1) {
      speed = number_of(edge, raw);
      ++stated_;
      total_speed_ += *speed;
    } else if ((speed = speed_in_label(edge.get({"linkspeed"}) + edge.get({"linkspeedunits"}))) ||
               (speed = speed_in_label(edge.get({"linklabel"})))) {
      ++labelled_;
    } else {
      ++defaulted_;
    }
    const bool located = here && there;
    unlocated_ += located ? 0 : 1;
    link_lines_ +=
        fmt::format("  - {{from: {}, to: {}, bandwidth: {}, latency: {}}}{}\n", from, to,
                    speed ? format_number(*speed / 1e6) + " Mbps" : yaml_string(bandwidth_),
                    located ? fmt::format("{:.4f} ms", 1000 * fibre_latency(*here, *there)) : yaml_string(latency_),
                    speed && located ? ""
                                     : fmt::format("  # assumed: {}", speed     ? "latency"
                                                                      : located ? "bandwidth"
                                                                                : "bandwidth and latency"));
  }

  ImportNotes finish(const GraphFile& graph, const fs::path& folder) const {
    write_file(folder / "platform.yaml",
               "sites:\n" + site_lines_ + (link_lines_.empty() ? "" : "links:\n" + link_lines_));
    ImportNotes notes;
    notes.read.push_back(fmt::format("{} nodes, {} edges, {} with speeds totalling {} Gbit/s", graph.nodes.size(),
                                     graph.edges.size(), stated_, format_number(total_speed_ / 1e9)));
    if (parallel_ > 0) notes.read.push_back(fmt::format("{} parallel edges, which are kept", parallel_));
    if (loops_ > 0) notes.skipped.push_back(fmt::format("{} edges from a node to itself", loops_));
    notes.assumed.emplace_back("every edge carries data both ways, at 200,000 km/s along the great circle");
    if (labelled_ > 0)
      notes.assumed.push_back(
          fmt::format("{} edges have a speed only in their label; of a range, the low end is taken", labelled_));
    if (defaulted_ > 0)
      notes.assumed.push_back(fmt::format(
          "{} edges have no speed and get the default of {}; choose another with --bandwidth", defaulted_, bandwidth_));
    if (unplaced_ > 0)
      notes.assumed.push_back(
          fmt::format("{} nodes have no coordinates, so {} edges get the default of {}; choose another with --latency",
                      unplaced_, unlocated_, latency_));
    if (renamed_ > 0)
      notes.assumed.push_back(fmt::format("{} nodes repeat a label and get a number after it", renamed_));
    return notes;
  }

private:
  std::string bandwidth_;
  std::string latency_;
  std::map<std::string, std::pair<std::string, std::optional<Position>>> sites_;
  std::set<std::string> names_;
  std::set<std::pair<std::string, std::string>> pairs_;
  std::string site_lines_;
  std::string link_lines_;
  std::size_t renamed_ = 0, unplaced_ = 0, unlocated_ = 0, loops_ = 0, parallel_ = 0, stated_ = 0, labelled_ = 0,
              defaulted_ = 0;
  double total_speed_ = 0;
};

}  // namespace

std::string GraphItem::get(std::initializer_list<const char*> names) const {
  for (const char* name : names) {
    if (const auto found = attributes.find(name); found != attributes.end()) return std::string(trim(found->second));
  }
  return {};
}

ImportNotes write_network(const GraphFile& graph, const ImportOptions& options, const fs::path& folder) {
  if (graph.nodes.empty()) throw InputError(Location::of_file(options.file), "the file has no graph with nodes");
  NetworkWriter writer(options);
  for (const GraphItem& node : graph.nodes) writer.add_node(node);
  for (const GraphItem& edge : graph.edges) writer.add_edge(edge);
  return writer.finish(graph, folder);
}

}  // namespace kumosim
