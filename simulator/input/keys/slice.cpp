#include "input/keys/slice.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/keys/application_keys.hpp"

namespace kumosim {
namespace {

using Json = nlohmann::json;
using Amounts = std::vector<std::pair<Name, Work>>;

struct Slice {
  fs::path file;
  Name device{"fpga", {}};
  Amounts times;
  Amounts sizes;
};

Json parse_json(const fs::path& path) {
  const std::string text = read_file(path, limits::yaml_bytes);
  const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > static_cast<int>(limits::yaml_depth))
      throw InputError(Location::of_file(path),
                       fmt::format("the nesting is deeper than the limit of {}", limits::yaml_depth));
    return true;
  };
  try {
    return Json::parse(text, limit_depth);
  } catch (const Json::parse_error& failure) {
    const std::string_view before = std::string_view(text).substr(0, failure.byte - 1);
    const std::string_view cause = failure.what();
    throw InputError(Location::of_file(path).at(static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
                                                before.size() - before.rfind('\n')),
                     fmt::format("this is not valid JSON{}", cause.substr(std::min(cause.find(": "), cause.size()))));
  }
}

std::string id_of(const Json& id) { return id.is_string() ? id.get<std::string>() : id.dump(); }

Work amount_for(const Amounts& amounts, const std::vector<std::string>& names, const char* what) {
  for (const std::string& name : {names.front(), names.back(), std::string("default")}) {
    const auto found = std::ranges::find(amounts, name, [](const auto& entry) { return entry.first.text; });
    if (found != amounts.end()) return found->second;
  }
  throw ValueError(fmt::format("{} has no entry for {} and no default", what, in_quotes(names.front())));
}

void check_names(const Amounts& amounts, std::vector<std::string> known, const char* what) {
  known.emplace_back("default");
  for (const auto& [name, work] : amounts) {
    if (std::ranges::count(known, name.text) == 0) throw InputError(name.where, unknown_name(what, name.text, known));
  }
}

void add_graph(const Slice& slice, const Json& json, Application& application) {
  const Location where = Location::of_file(slice.file);
  std::map<std::string, std::string> names;
  std::vector<std::string> known;
  for (const Json& listed : json.at("task_list")) {
    const std::string id = id_of(listed.at("node_id"));
    std::string name = listed.value("/application_partial_bin/bitname"_json_pointer, "task");
    known.insert(known.end(), {id, name});
    Variant variant{slice.device, {}, {}, {}, amount_for(slice.times, {id, name}, "times"), 0, {}};
    if (std::ranges::count(application.graph.tasks, name, [](const Task& task) { return task.name.text; }) > 0)
      name += "-" + id;
    if (!names.emplace(id, name).second) throw InputError(where, fmt::format("node_id {} is repeated", id));
    application.graph.tasks.emplace_back().name = {name, where};
    application.graph.tasks.back().variants.push_back(std::move(variant));
  }
  check_names(slice.times, std::exchange(known, {}), "task");
  const auto task = [&](const Json& id) {
    if (!names.contains(id_of(id)))
      throw InputError(where, fmt::format("an edge names node {}, which is not in task_list", id_of(id)));
    return Name{names[id_of(id)], where};
  };
  std::map<std::string, std::uint32_t> streams;
  for (const Json& edge : json.at("flow_graph").at("edge_list")) {
    const std::string& id = known.emplace_back(id_of(edge.at("flow_id")));
    const std::uint32_t stream =
        streams.try_emplace(id, static_cast<std::uint32_t>(application.graph.flows.size())).first->second;
    application.graph.flows.push_back({task(edge.at("src_node_id")), task(edge.at("dst_node_id")), "broadcast", stream,
                                       amount_for(slice.sizes, {id}, "sizes")});
  }
  check_names(slice.sizes, known, "flow_id");
}

}  // namespace

void declare_slice(Value& value, Application& application) {
  Slice slice;
  const auto amounts = [](Amounts& target, Unit unit) {
    return [&target, unit](Value& list) {
      list.entries(
          [&](const Name& name, Value& entry) { declare_work(entry, target.emplace_back(name, Work{}).second, unit); });
    };
  };
  value.key("file",
            "JSON with `task_list` and `flow_graph.edge_list`. Tasks are named by their `bitname`; edges with one "
            "`flow_id` form a multicast.",
            slice.file, required);
  value.key("device", "The kind that each task takes whole.", slice.device);
  value.key("times", "By `node_id`, `bitname` or `default`.", amounts(slice.times, Unit::time));
  value.key("sizes", "By `flow_id` or `default`.", amounts(slice.sizes, Unit::size));
  value.check([&] {
    try {
      add_graph(slice, parse_json(slice.file), application);
    } catch (const Json::exception& failure) {
      const std::string_view cause = failure.what();
      throw InputError(Location::of_file(slice.file),
                       fmt::format("this is not a slice:{}", cause.substr(cause.find(']') + 1)));
    }
  });
}

}  // namespace kumosim
