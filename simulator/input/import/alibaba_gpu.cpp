#include <fmt/format.h>

#include <map>
#include <set>

#include "core/text.hpp"
#include "input/import/importers.hpp"
#include "input/tables/table.hpp"
#include "input/yaml/document.hpp"

namespace kumosim {
namespace {

/// Returns the `nodes` of the platform, with like nodes as one group.
std::string read_nodes(const fs::path& path, ImportNotes& notes) {
  Table table(path, {"cpu_milli"});
  const Table::Column cpu = table.require({"cpu_milli"});
  const Table::Column memory = table.require({"memory_mib"});
  const Table::Column gpus = table.require({"gpu"});
  const Table::Column model = table.require({"model"});
  std::map<std::tuple<double, std::string, double, double>, std::size_t> groups;
  while (table.next())
    ++groups[{table.quantity(gpus).value_or(0), std::string(table.text(model)), table.required_quantity(cpu) / 1000,
              table.required_quantity(memory)}];
  if (groups.empty()) throw InputError(Location::of_file(path), "the table has no nodes");
  std::string yaml;
  std::array<double, 4> totals{};
  std::size_t number = 0;
  for (const auto& [shape, count] : groups) {
    const auto& [gpu_count, gpu_model, cores, mebibytes] = shape;
    const auto nodes = static_cast<double>(count);
    totals = {totals[0] + nodes, totals[1] + nodes * gpu_count, totals[2] + nodes * cores,
              totals[3] + (gpu_count == 0 ? nodes : 0)};
    yaml += fmt::format(
        "        shape{}:\n          count: {}\n          devices:\n            - {{kind: cpu, capacity: {{cores: {}, "
        "memory: {} MiB}}}}\n",
        number++, count, format_number(cores), format_number(mebibytes));
    if (gpu_count > 0)
      yaml += fmt::format("            - {{kind: gpu, model: {}, count: {}}}\n", yaml_string(gpu_model),
                          format_number(gpu_count));
  }
  notes.read.push_back(fmt::format("{:.0f} nodes in {} shapes, {:.0f} GPUs, {} cores; {:.0f} nodes have no GPU",
                                   totals[0], groups.size(), totals[1], format_number(totals[2]), totals[3]));
  return yaml;
}

void read_pods(const fs::path& path, const fs::path& folder, ImportNotes& notes) {
  Table table(path, {"cpu_milli"});
  const Table::Column name = table.find({"name"});
  const Table::Column cpu = table.require({"cpu_milli"});
  const Table::Column memory = table.require({"memory_mib"});
  const Table::Column gpus = table.require({"num_gpu"});
  const Table::Column portion = table.require({"gpu_milli"});
  const Table::Column models = table.find({"gpu_spec"});
  const Table::Column created = table.find({"creation_time"});
  const Table::Column deleted = table.find({"deletion_time"});
  const Table::Column scheduled = table.find({"scheduled_time"});
  CsvWriter out(folder / "requests.csv", {"name", "arrival_s", "run_time_s", "host.cores", "host.memory_mib",
                                          "gpu.replicas", "gpu.share", "gpu.models"});
  std::map<std::string_view, double> counts;
  while (table.next()) {
    const double count = table.quantity(gpus).value_or(0);
    const double milli = table.quantity(portion).value_or(0);
    const double share = count == 1 && milli > 0 ? std::min(milli / 1000, 1.0) : 1;
    const double arrival = created ? table.required_quantity(created) : 0;
    const double lifetime =
        std::max(0.0, table.quantity(deleted).value_or(infinity) - table.quantity(scheduled).value_or(arrival));
    std::set<std::string> allowed;
    for (const std::string& model : split(table.text(models), '|')) allowed.emplace(trim(model));
    allowed.erase("");
    out.row(table.text(name), arrival, lifetime, table.required_quantity(cpu) / 1000,
            table.quantity(memory).value_or(0), count, share, fmt::format("{}", fmt::join(allowed, "|")));
    ++counts["pods"];
    counts["gpus"] += count * share;
    ++counts[count == 0 ? "cpu" : share < 1 ? "part" : "whole"];
    counts["constrained"] += allowed.empty() ? 0 : 1;
    counts["unscheduled"] += table.quantity(scheduled) ? 0 : 1;
    counts["staying"] += lifetime == infinity ? 1 : 0;
  }
  out.close();
  notes.read.push_back(fmt::format(
      "{:.0f} pods, {:.1f} GPUs asked, {:.0f} CPU-only, {:.0f} with part of a GPU, {:.0f} with GPU models named",
      counts["pods"], counts["gpus"], counts["cpu"], counts["part"], counts["constrained"]));
  notes.assumed.emplace_back(
      created ? "a pod arrives when it was created, and runs for as long as from its scheduling to its deletion"
              : "all pods arrive at once, in order, as there is no creation_time");
  if (counts["unscheduled"] > 0)
    notes.assumed.push_back(
        fmt::format("{:.0f} pods have no scheduled_time; they run for as long as from creation to deletion",
                    counts["unscheduled"]));
  if (counts["staying"] > 0)
    notes.assumed.push_back(fmt::format("{:.0f} pods have no deletion_time, and stay", counts["staying"]));
  notes.assumed.emplace_back("QoS classes and pod phases are not used, and no pod is pre-empted");
}

}  // namespace

ImportNotes import_alibaba_gpu(const ImportOptions& options, const fs::path& folder) {
  if (options.nodes.empty()) throw InputError({}, "alibaba-gpu needs the node list too: add --nodes FILE");
  ImportNotes notes;
  const std::string nodes = read_nodes(options.nodes, notes);
  read_pods(options.file, folder, notes);
  write_file(folder / "scenario.yaml", fmt::format(R"(title: {}
platform:
  sites:
    cluster:
      nodes:
{}workload:
  applications:
    pod:
      tasks:
        host: {{device: cpu}}
        gpu: {{device: gpu, with: host}}
  requests: {{file: requests.csv}}
policies:
  placement: best-fit
  mapping: best-fit
  queue: easy
)",
                                                   yaml_string("Pods of " + options.file.filename().string()), nodes));
  return notes;
}

}  // namespace kumosim
