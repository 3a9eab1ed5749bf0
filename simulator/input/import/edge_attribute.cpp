#include "input/import/edge_attribute.hpp"

#include <fmt/format.h>

#include <set>

#include "core/text.hpp"
#include "input/import/link_speed.hpp"

namespace kumosim {
namespace {

constexpr const char* zoo_speed = "linkspeedraw";  // always in bit/s

}  // namespace

EdgeAttribute::EdgeAttribute(Unit unit, const ImportOptions::Attribute& given, const GraphFile& graph)
    : unit_(unit), plain_unit_(unit == Unit::bandwidth ? 0.125 : 1) {
  names_ = {"latency", "delay"};
  if (unit == Unit::bandwidth) names_ = {zoo_speed, "bandwidth", "capacity", "bw", "speed"};
  if (!given.name.empty()) {
    names_ = {lower_case(given.name)};
    std::set<std::string> known;
    for (const GraphItem& edge : graph.edges) {
      for (const auto& [name, value] : edge.attributes) known.insert(name);
    }
    if (!known.contains(names_[0]))
      throw ValueError(unknown_name("attribute of edges", given.name, {known.begin(), known.end()}));
  }
  if (given.unit.empty()) {
    judge_plain_numbers(graph);
  } else {
    plain_unit_ = parse_quantity(number_length(given.unit) > 0 ? given.unit : "1 " + given.unit, unit).value;
  }
}

std::string EdgeAttribute::name_in(const GraphItem& edge) const {
  std::string first;
  for (const std::string& name : names_) {
    const std::string value = edge.get({name.c_str()});
    if (value.empty()) continue;
    if (name == zoo_speed || !unit_of(value).empty()) return name;
    if (first.empty()) first = name;
  }
  return first;
}

void EdgeAttribute::judge_plain_numbers(const GraphFile& graph) {
  const GraphItem* largest = nullptr;
  for (const GraphItem& edge : graph.edges) {
    const std::string name = name_in(edge);
    if (name.empty() || name == zoo_speed || !unit_of(edge.get({name.c_str()})).empty()) continue;
    if (largest == nullptr || of(edge) > of(*largest)) largest = &edge;
  }
  if (largest == nullptr || of(*largest).value_or(0) == 0) return;
  // No network has only links below 1 Mbit/s, or one that takes longer than a hop by satellite.
  const bool is_bandwidth = unit_ == Unit::bandwidth;
  const double value = of(*largest).value_or(0);
  const bool is_likely = is_bandwidth ? 8 * value >= 1e6 : value <= 0.3;
  const std::string name = name_in(*largest);
  const char* unit = is_bandwidth ? "bit/s" : "seconds";
  const char* flag = is_bandwidth ? "--bandwidth-unit Mbps" : "--latency-unit ms";
  if (!is_likely) {
    throw InputError(largest->where, fmt::format("{} {} has no unit, and is unlikely to be in {}; give one, as {}",
                                                 name, in_quotes(largest->get({name.c_str()})), unit, flag));
  }
  assumption_ = fmt::format("a {} with no unit is in {}; give another as {}", name, unit, flag);
}

std::optional<double> EdgeAttribute::of(const GraphItem& edge) const {
  const std::string name = name_in(edge);
  if (name.empty()) return {};
  const std::string text = edge.get({name.c_str()});
  try {
    if (unit_of(text).empty()) {
      const double number = parse_number(text);
      if (number < 0) throw ValueError(in_quotes(text) + " must not be negative");
      return number * (name == zoo_speed && names_.size() > 1 ? 0.125 : plain_unit_);
    }
    const std::optional<double> bits = unit_ == Unit::bandwidth ? speed_in_label(text) : std::nullopt;
    return bits ? *bits / 8 : parse_quantity(text, unit_).value;
  } catch (const ValueError& failure) {
    throw InputError(edge.where, fmt::format("{} {}", name, failure.what()));
  }
}

}  // namespace kumosim
