#include <fmt/format.h>

#include "cli/commands.hpp"
#include "core/installation.hpp"
#include "core/limits.hpp"
#include "input/scenario_file.hpp"
#include "input/yaml/description.hpp"

namespace kumosim {
namespace {

std::vector<std::string> shipped_names() {
  std::vector<std::string> names;
  for (fs::path file : files_below(shipped_folder() / "scenarios")) {
    if (file.extension() == ".yaml") names.push_back(file.replace_extension());
  }
  std::ranges::stable_sort(names, {}, [](const std::string& name) { return fs::path(name).parent_path(); });
  return names;
}

template <class Kind>
void list_policies() {
  fmt::print("\n{} policies:\n", Kind::kind);
  for (const auto& [name, entry] : Registry<Kind>::entries()) fmt::print("  {:<17} {}\n", name, entry.help);
}

}  // namespace

fs::path find_scenario(const std::string& name) {
  fs::path path = find_or_shipped({}, name, "scenarios");
  std::error_code unreadable;
  if (fs::is_directory(path, unreadable) && fs::exists(path / "scenario.yaml", unreadable))
    return path / "scenario.yaml";
  if (fs::exists(path, unreadable)) return path;
  if (path.has_extension()) throw InputError(Location::of_file(name), "cannot open the file: there is no such file");
  throw ValueError("there is no such file, and " + unknown_name("shipped scenario", name, shipped_names()));
}

fs::path output_path(const Arguments& arguments, const std::string& suffix) {
  if (!arguments.out.empty()) return arguments.out;
  fs::path file = fs::absolute(arguments.file).lexically_normal();
  if (file.stem() == "scenario" || file.stem() == "platform" || !file.has_filename()) file = file.parent_path();
  return fs::path("results") / (file.stem().string() + suffix);
}

int list_command(const Arguments& /*arguments*/) {
  std::array<std::string, 2> lists;
  for (const std::string& name : shipped_names()) {
    const DocumentPtr document = load_yaml(shipped_folder() / "scenarios" / (name + ".yaml"));
    const DocumentPtr title = document->find("title");
    lists.at(kind_of(*document) == FileKind::sweep ? 1 : 0) +=
        fmt::format("  {:<34} {}\n", name, title ? title->text : "");
  }
  fmt::print("scenarios (kumosim run NAME):\n{}\nsweeps (kumosim sweep NAME):\n{}", lists[0], lists[1]);
  list_policies<PlacementPolicy>();
  list_policies<ReconfigurationPolicy>();
  list_policies<QueuePolicy>();
  list_policies<OrderPolicy>();
  list_policies<MappingPolicy>();
  list_policies<RoutingPolicy>();
  list_policies<DispatchPolicy>();
  return 0;
}

int init_command(const Arguments& arguments) {
  const fs::path path = fs::path(arguments.out) / "scenario.yaml";
  if (fs::exists(path) || (fs::exists(arguments.out) && !fs::is_directory(arguments.out)))
    throw InputError(Location::of_file(path), "this is in the way, and is left as it is");
  fs::create_directories(arguments.out);
  write_file(path, read_file(shipped_folder() / "scenarios/starter.yaml", limits::yaml_bytes));
  fmt::print("Wrote {0}\nNext: kumosim run {0}\n", path.string());
  return 0;
}

int schema_command(const Arguments& arguments) {
  const std::vector<Value::Declare> forms = file_forms();
  if (!arguments.markdown) {
    fmt::print("{}", json_schema(forms));
    return 0;
  }
  fmt::print(
      "# Scenario reference\n\nEvery key of [scenario](#scenario) and [sweep](#sweep) files. [The model](model.md) "
      "explains what they describe, and\n"
      "[input files](input.md) gives units and CSV columns. `kumosim schema --markdown` writes this page.\n{}",
      reference_tables({{"scenario", forms.front()}, {"sweep", forms.back()}}));
  return 0;
}

}  // namespace kumosim
