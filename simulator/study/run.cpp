#include "study/run.hpp"

#include <chrono>
#include <cstdlib>

#include "analysis/hindsight.hpp"
#include "audit/auditor.hpp"
#include "core/output_folder.hpp"
#include "engine/simulation.hpp"
#include "results/headlines.hpp"
#include "results/pictures/run_report.hpp"
#include "results/tables/run_tables.hpp"

namespace kumosim {
namespace {

/// Under the auditor, if the environment asks for it.
Outcome simulate_and_record(Scenario& scenario, Recorder& recorder) {
  if (std::getenv("KUMOSIM_AUDIT") != nullptr) return audit::simulate_audited(scenario, recorder);
  Outcome outcome = simulate(scenario, recorder);
  recorder.close(outcome);
  return outcome;
}

Summary summarise_with_hindsight(const Finished& run, const std::vector<Group>& groups, bool hindsight) {
  Summary summary = summarise(run, groups);
  summary.add("hindsight_max_placed", hindsight ? static_cast<double>(most_admissible(run.scenario)) : undefined);
  return summary;
}

}  // namespace

RunResult run_into(LoadedScenario& loaded, const fs::path& folder, bool shows_progress) {
  using std::chrono::steady_clock;
  const steady_clock::time_point started = steady_clock::now();
  loaded.copy_inputs(folder);  // while they are still what was read
  Recorder recorder(loaded.scenario, loaded.output, folder, shows_progress);
  const Outcome outcome = simulate_and_record(loaded.scenario, recorder);
  const steady_clock::time_point simulated = steady_clock::now();

  const Finished run{loaded.scenario, outcome, recorder};
  const std::vector<Group> groups = summarise_groups(run);
  RunResult result{summarise_with_hindsight(run, groups, loaded.output.hindsight), {}, {}};
  result.headlines = headlines(run, result.summary);
  const std::string scenario_text = loaded.resolved_yaml();
  write_file(folder / "summary.json", result.summary.json());
  write_file(folder / "scenario.yaml", scenario_text);
  write_tables(run, groups, folder);
  result.pictures = illustrate_run(run, result.summary, loaded.output, scenario_text, folder);

  double in_rounds = 0;
  for (const RoundRecord& round : outcome.rounds) in_rounds += round.wall_time;
  Summary timing;
  timing.add("simulation_wall_s", std::chrono::duration<double>(simulated - started).count());
  timing.add("rounds_wall_s", in_rounds);
  timing.add("results_wall_s", std::chrono::duration<double>(steady_clock::now() - simulated).count());
  timing.add("flows_solved_by_simgrid", outcome.simgrid_flows);
  timing.add("tasks_run_by_simgrid", outcome.simgrid_runs);
  write_file(folder / "timing.json", timing.json());
  return result;
}

std::vector<std::string> result_names(const LoadedScenario& loaded) {
  const OutputSettings& output = loaded.output;
  std::vector<std::string> names = table_names(loaded.scenario);
  names.insert(names.end(), {"summary.json", "scenario.yaml", "timing.json"});
  std::ranges::copy(illustration_names(output), std::back_inserter(names));
  for (const auto& [path, name] : loaded.copy_names()) names.push_back(exact_pattern(name));
  if (output.invocations) names.emplace_back("invocations.csv");
  if (output.tasks) names.insert(names.end(), {"tasks.csv", "trace.json"});
  if (output.sample_every > 0) names.emplace_back("timeseries.csv");
  if (output.allocation) names.emplace_back("allocation.csv");
  if (output.lp) names.emplace_back("round-[0-9]*.lp");
  return names;
}

Summary run_for_summary(LoadedScenario& loaded) {
  Recorder recorder(loaded.scenario, loaded.output, {}, false);
  const Outcome outcome = simulate_and_record(loaded.scenario, recorder);
  const Finished run{loaded.scenario, outcome, recorder};
  return summarise_with_hindsight(run, summarise_groups(run), loaded.output.hindsight);
}

const std::vector<std::string>& summary_keys() {
  static const std::vector<std::string> keys = [] {
    LoadedScenario nothing =
        load_scenario(parse_yaml("{platform: {sites: {}}, workload: {}}", Location::of_file("empty"), {}), false);
    const Summary summary = run_for_summary(nothing);
    std::vector<std::string> names;
    for (const auto& [key, value] : summary.entries()) names.push_back(key);
    return names;
  }();
  return keys;
}

}  // namespace kumosim
