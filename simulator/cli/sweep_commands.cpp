#include <fmt/format.h>

#include "cli/commands.hpp"
#include "core/csv.hpp"
#include "core/installation.hpp"
#include "core/output_folder.hpp"
#include "study/figures.hpp"
#include "study/sweep_tables.hpp"

namespace kumosim {
namespace {

double seconds_of(const std::string& time) {
  return parse_quantity(time + (unit_of(time).empty() ? " s" : ""), Unit::time).value;
}

SweepSpec sweep_from(const Arguments& arguments) {
  const fs::path file = find_scenario(arguments.file);
  const DocumentPtr document = compose(file);
  SweepSpec spec;
  if (kind_of(*document) == FileKind::sweep) {
    spec = load_sweep(*document);
  } else {
    spec.scenario = file;
  }
  for (const std::string& assignment : arguments.sets) spec.fixed.push_back(parse_override(assignment, "--set"));
  for (const std::string& assignment : arguments.vary) spec.vary(assignment);
  spec.vary_together(arguments.together);
  if (!arguments.baseline.empty()) spec.baseline.clear();
  for (const std::string& assignment : arguments.baseline)
    spec.baseline.push_back(parse_override(assignment, "--baseline"));
  spec.seeds = arguments.seeds.value_or(spec.seeds);
  if (arguments.seed) spec.first_seed = parse_count(*arguments.seed);
  if (!arguments.precision.empty()) {
    const Override wanted = parse_override(arguments.precision, "--precision");
    spec.precision.metric = {wanted.key, wanted.where};
    spec.precision.within = wanted.value;
  }
  spec.precision.max_seeds = arguments.max_seeds.value_or(spec.precision.max_seeds);
  if (!arguments.timeout.empty()) spec.timeout = seconds_of(arguments.timeout);
  spec.output.report |= arguments.report;
  if (spec.output.title.empty()) spec.output.title = "Sweep of " + file.stem().string();
  return spec;
}

/// The first rows of a table of means, with the leading metrics that are defined.
void print_means(const SweepPlan& plan, const fs::path& path) {
  constexpr std::size_t most_rows = 24;
  CsvReader reader(path, ',');
  std::vector<std::vector<std::string>> rows;
  for (const CsvRow* row = nullptr; rows.size() <= most_rows && (row = reader.next()) != nullptr;)
    rows.push_back(row->cells);
  std::vector<std::string> lines(rows.size(), " ");
  const auto add_column = [&](std::size_t index, bool with_interval) {
    std::vector<std::string> cells{rows[0][index]};
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const auto rounded = [](const std::string& text, int digits) {
        return std::abs(std::stod(text)) >= 1000 ? fmt::format("{:.0f}", std::stod(text))
                                                 : fmt::format("{:.{}g}", std::stod(text), digits);
      };
      const std::string& text = rows[i][index];
      cells.push_back(!with_interval || text.empty()
                          ? text
                          : rounded(text, 4) +
                                (rows[i][index + 1].empty() ? "" : " +- " + rounded(rows[i][index + 1], 3)));
    }
    if (std::all_of(cells.begin() + 1, cells.end(), std::mem_fn(&std::string::empty))) return;
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t i = 0; i < rows.size(); ++i) lines[i] += fmt::format(" {:<{}} ", cells[i], width);
  };
  for (std::size_t column = 0; column < plan.columns().size(); ++column) add_column(column, false);
  for (const std::string& metric : leading_metrics(plan.spec())) {
    add_column(static_cast<std::size_t>(std::find(rows[0].begin() + std::ssize(plan.columns()), rows[0].end(), metric) -
                                        rows[0].begin()),
               true);
  }
  fmt::print("{}\n{}", fmt::join(lines, "\n"), reader.next() != nullptr ? "  ...\n" : "");
}

}  // namespace

int sweep_command(const Arguments& arguments) {
  constexpr std::size_t most_failures_shown = 10;
  SweepPlan plan(sweep_from(arguments), arguments.allow_commands);
  const fs::path folder = output_path(arguments, "-sweep");
  SweepOptions options{arguments.jobs, {}, !arguments.quiet};
  if (arguments.slurm) options.slurm = {arguments.sbatch, arguments.chunk};
  const SweepResult result = run_sweep(plan, folder, options);
  if (!arguments.quiet) {
    const std::size_t runs = plan.points() * result.seeds;
    fmt::print("{} runs ({} points, {} seeds), {} of them done before. Means, with 95% intervals:\n", runs,
               plan.points(), result.seeds, runs - result.started);
    print_means(plan, folder / "means.csv");
    if (!plan.spec().baseline.empty()) {
      fmt::print("Paired differences from the baseline:\n");
      print_means(plan, folder / "differences.csv");
    }
    fmt::print("Results are in {}\n", (folder / (plan.spec().output.report ? "report.html" : "")).string());
  }
  if (!result.precise_enough)
    fmt::print(stderr, "warning: after {} seeds an interval is still wider than asked\n", result.seeds);
  for (std::size_t i = 0; i < std::min(result.failures.size(), most_failures_shown); ++i)
    fmt::print(stderr, "kumosim: error: {}\n", result.failures[i]);
  if (result.failures.empty()) return 0;
  fmt::print(stderr, "{} runs failed; see {}. The same command tries them again.\n", result.failures.size(),
             (folder / "failed_runs.csv").string());
  return 1;
}

int slurm_task_command(const Arguments& arguments) {
  const double timeout = arguments.timeout.empty() ? infinity : seconds_of(arguments.timeout);
  run_slurm_task(
      {arguments.file, arguments.out, arguments.snapshot, timeout, arguments.allow_commands, arguments.jobs});
  return 0;
}

int figures_command(const Arguments& arguments) {
  const fs::path source = shipped_folder() / "scenarios/figures";
  OutputFolder folder(arguments.out, "figures", figure_names(source));
  const std::size_t count = make_figures(source, folder.path(), {arguments.jobs, {}, true, false});
  folder.commit();
  fmt::print("{} figures are in {}\n", count, (fs::path(arguments.out) / "index.html").string());
  return 0;
}

}  // namespace kumosim
