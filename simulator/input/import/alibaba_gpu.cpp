#include <fmt/format.h>

#include <map>
#include <set>

#include "core/text.hpp"
#include "input/import/importers.hpp"
#include "input/tables/table.hpp"
#include "input/yaml/document.hpp"

namespace kumosim {
namespace {

struct Nodes {
  std::string yaml;  ///< with like nodes as one group
  std::vector<std::string> without_gpus;
  double gpus = 0;
};

Nodes read_nodes(const fs::path& path, ImportNotes& notes) {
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
  Nodes all;
  std::string& yaml = all.yaml;
  std::array<double, 4> totals{};
  std::size_t number = 0;
  for (const auto& [shape, count] : groups) {
    const auto& [gpu_count, gpu_model, cores, mebibytes] = shape;
    const auto nodes = static_cast<double>(count);
    totals = {totals[0] + nodes, totals[1] + nodes * gpu_count, totals[2] + nodes * cores,
              totals[3] + (gpu_count == 0 ? nodes : 0)};
    if (gpu_count == 0) all.without_gpus.push_back(fmt::format("shape{}", number));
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
  all.gpus = totals[1];
  return all;
}

void read_pods(const fs::path& path, double all_gpus, const fs::path& folder, ImportNotes& notes) {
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
  double gpu_seconds = 0;
  double first = infinity;
  double last = 0;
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
    first = std::min(first, arrival);
    if (lifetime != infinity) {
      gpu_seconds += count * share * lifetime;
      last = std::max(last, arrival + lifetime);
    }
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
  if (last > first && all_gpus > 0 && counts["staying"] == 0) {
    notes.read.push_back(
        fmt::format("as they are, the pods use {:.1f}% of the GPUs. To fill the GPUs, run `kumosim sweep` on "
                    "packing.yaml; for more "
                    "load over time, --set workload.requests.speed_up=N",
                    100 * gpu_seconds / all_gpus / (last - first)));
  }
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

/// The experiment of Weng et al., USENIX ATC 2023, which has only the nodes with GPUs.
void write_packing_sweep(const Nodes& nodes, const fs::path& folder) {
  std::string removals;
  for (const std::string& name : nodes.without_gpus)
    removals += fmt::format("  platform.sites.cluster.nodes.{}: null\n", name);
  write_file(folder / "packing.yaml", fmt::format(R"(title: GPUs allocated as pods arrive and stay
scenario: scenario.yaml
set:
{}  policies.queue: reject
  workload.requests.shuffle: true
cases:
  best-fit: {{}}
  fgd: {{set: {{policies.mapping: fgd}}}}
  pack: {{set: {{policies.mapping: pack}}}}
  best-fit with moves: {{set: {{policies.reconfiguration: &moves {{name: defragment, every: 1000}}}}}}
  pack with moves: {{set: {{policies.mapping: pack, policies.reconfiguration: *moves}}}}
vary:
  workload.requests.demand: [85%, 90%, 95%, 100%, 105%, 110%, 115%, 120%, 125%, 130%]
seeds: 5
baseline: {{case: best-fit}}
plots:
  allocation:
    type: lines
    x: workload.requests.demand
    y: gpu_allocation
    by: case
    x_label: GPUs asked for
    y_label: GPUs allocated (%)
    y_scale: 100
    from_zero: false
)",
                                                  removals));
}

}  // namespace

ImportNotes import_alibaba_gpu(const ImportOptions& options, const fs::path& folder) {
  if (options.nodes.empty()) throw InputError({}, "alibaba-gpu needs the node list too: add --nodes FILE");
  ImportNotes notes;
  const Nodes nodes = read_nodes(options.nodes, notes);
  read_pods(options.file, nodes.gpus, folder, notes);
  if (nodes.gpus > 0) write_packing_sweep(nodes, folder);
  write_file(folder / "scenario.yaml",
             fmt::format(R"(title: {}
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
                         yaml_string("Pods of " + options.file.filename().string()), nodes.yaml));
  return notes;
}

}  // namespace kumosim
