#include "input/tables/flow_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/tables/lines.hpp"
#include "model/traffic.hpp"

namespace kumosim {
namespace {

class FlowCollector {
public:
  void add(std::uint32_t source, std::uint32_t destination, const std::string& id) {
    const std::size_t index =
        id.empty() ? list.demands.size() : by_id_.try_emplace(id, list.demands.size()).first->second;
    if (index == list.demands.size()) {
      if (index == limits::flows)
        throw ValueError(fmt::format("there are more than the limit of {} flows", limits::flows));
      list.demands.push_back({source, {}});
      list.names.push_back(id.empty() ? std::to_string(index) : id);
    }
    SlotDemand& demand = list.demands[index];
    if (demand.source != source)
      throw ValueError(fmt::format("flow {} has two sources, {} and {}", in_quotes(id), demand.source, source));
    if (std::ranges::count(demand.destinations, destination) == 0) demand.destinations.push_back(destination);
  }

  FlowList list;

private:
  std::unordered_map<std::string, std::size_t> by_id_;
};

FlowList from_pattern(const std::string& pattern, std::size_t boards) {
  if (std::ranges::count(traffic_names(), pattern) == 0)
    throw ValueError("there is no such file, and " + unknown_name("pattern", pattern, traffic_names()));
  FlowCollector flows;
  for (const auto& [from, to] : traffic_pairs(pattern, pattern == "scatter" || pattern == "broadcast" ? 1 : boards,
                                              pattern == "gather" ? 1 : boards)) {
    if (from != to) flows.add(from, to, pattern == "broadcast" ? "0" : "");
  }
  return std::move(flows.list);
}

}  // namespace

FlowList load_flows(const std::string& file_or_pattern, std::size_t boards) {
  if (!fs::exists(file_or_pattern) || fs::is_directory(file_or_pattern)) return from_pattern(file_or_pattern, boards);
  FlowCollector flows;
  const auto board = [&](std::string_view word) {
    const std::size_t number = parse_count(word);
    if (number >= boards)
      throw ValueError(fmt::format("board {} is not on the fabric, whose boards are 0 to {}", number, boards - 1));
    return static_cast<std::uint32_t>(number);
  };
  bool reversed = false;
  bool has_title = false;
  for_each_line(file_or_pattern, " \t,;\"", [&](std::string_view line, std::span<const std::string_view> words) {
    words = words.first(static_cast<std::size_t>(
        std::ranges::find_if(words,
                             [](std::string_view word) { return word.starts_with('#') || word.starts_with("//"); }) -
        words.begin()));
    if (words.empty()) return;
    const auto is_number = [](std::string_view word) {
      return word.find_first_not_of("+-0123456789") == std::string_view::npos;
    };
    const bool is_flow_with_a_slip =
        words.size() <= 3 && words.size() > 1 && words[0].size() <= 3 && is_number(words[1]);
    if (flows.list.demands.empty() && !is_number(words[0]) && !is_flow_with_a_slip) {
      const std::string first = lower_case(words[0]);
      if (first == "flow" || first == "id" || first == "flow_id")
        throw ValueError("the columns must be source, destination, and then the flow id");
      reversed = first.starts_with("dest") || first == "dst";
      has_title = true;
      return;
    }
    if (words.size() < 2 || words.size() > 3)
      throw ValueError(in_quotes(line) + " should read: source destination [flow id]");
    flows.add(board(words[reversed ? 1 : 0]), board(words[reversed ? 0 : 1]),
              words.size() == 3 ? std::string(words[2]) : "");
  });
  if (has_title && flows.list.demands.empty())
    throw InputError(Location::of_file(file_or_pattern).at(1, 1), "no line reads: source destination [flow id]");
  return std::move(flows.list);
}

}  // namespace kumosim
