#include "study/sweep.hpp"

#include <sched.h>

#include <cmath>

#include "core/limits.hpp"
#include "study/run.hpp"
#include "study/sweep_folder.hpp"
#include "study/sweep_tables.hpp"

namespace kumosim {
namespace {

bool is_precise_enough(const SweepData& data, double within, bool relative) {
  const auto metric = static_cast<std::size_t>(
      std::ranges::find(summary_keys(), data.plan.spec().precision.metric.text) - summary_keys().begin());
  for (std::size_t point = 0; point < data.plan.points(); ++point) {
    std::size_t runs = 0;
    const Interval interval = data.intervals(point, {}, runs)[metric];
    if (interval.half_width() > within * (relative ? std::abs(interval.mean()) : 1)) return false;
  }
  return true;
}

std::vector<SweepRun> missing_runs(const SweepData& data, std::size_t first_index) {
  std::vector<SweepRun> runs;
  for (std::size_t point = 0; point < data.plan.points(); ++point) {
    for (std::size_t index = first_index; index < data.seeds; ++index) {
      if (!data.journal.is_done(data.key(point, index))) runs.push_back({point, data.plan.first_seed() + index});
    }
  }
  return runs;
}

}  // namespace

std::size_t SweepOptions::processes() const {
  cpu_set_t allowed;
  return jobs > 0                                              ? jobs
         : sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                                                               : 1;
}

SweepResult run_sweep(SweepPlan& plan, const fs::path& folder, const SweepOptions& options) {
  constexpr std::size_t fewest_seeds_to_judge = 5;
  const SweepSpec::Precision& precision = plan.spec().precision;
  const bool adaptive = !precision.metric.empty();
  const double within = adaptive ? parse_quantity(precision.within, Unit::fraction).value : 0;
  const std::size_t most_seeds = std::min(precision.max_seeds, limits::sweep_runs / plan.points());
  for (std::size_t point = 0; point < plan.points(); ++point) plan.identity(point);

  const SweepFolder held(folder);
  Journal journal(SweepFolder::journal_in(folder));
  journal.reload();
  SweepData data{plan, journal,
                 std::max(plan.spec().seeds, adaptive ? std::min(fewest_seeds_to_judge, most_seeds) : 0)};
  SweepResult result;
  // Every point gets the same seeds, so that differences stay paired.
  for (std::size_t tried = 0;; data.seeds = std::min(most_seeds, data.seeds + (data.seeds + 1) / 2)) {
    const std::vector<SweepRun> runs = missing_runs(data, tried);
    tried = data.seeds;
    result.started += runs.size();
    if (options.slurm && !runs.empty()) run_on_slurm(plan, runs, *options.slurm, folder);
    if (!options.slurm) run_locally(plan, runs, options.processes(), journal, options.shows_progress);
    if (!runs.empty()) journal.reload();
    result.precise_enough = !adaptive || is_precise_enough(data, within, !unit_of(precision.within).empty());
    if (result.precise_enough || data.seeds >= most_seeds) break;
  }
  result.seeds = data.seeds;
  const fs::path staging = held.begin_tables();
  result.failures = write_sweep_tables(data, staging);
  result.pictures = illustrate_sweep(data, result.failures, staging);
  held.commit_tables();
  for (Picture& picture : result.pictures) picture.svg = folder / picture.svg.lexically_relative(staging);
  return result;
}

}  // namespace kumosim
