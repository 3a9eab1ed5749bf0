#include "study/sweep.hpp"

#include <sched.h>

#include <cmath>

#include "core/limits.hpp"
#include "study/local_executor.hpp"
#include "study/policy_watch.hpp"
#include "study/review.hpp"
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

/// Holds a sweep's folder and its snapshot, and has runs made here or on the cluster.
class Runner {
public:
  Runner(SweepPlan& plan, const fs::path& folder, const SweepOptions& options)
      : plan_(plan), options_(options), journal_(SweepFolder::journal_in(folder)) {
    if (options.slurm) slurm_.emplace(*options.slurm, options.jobs, folder);
    folder_.emplace(folder, sweep_result_names(plan));
    // The cluster's jobs outlive this process, and so must their snapshot.
    if (!slurm_) scratch_.emplace(folder, ".kumosim-inputs-");
    snapshot_.emplace(slurm_ ? slurm_->new_snapshot_folder() : scratch_->path());
    plan.freeze(*snapshot_);
    reload();
  }

  Journal& journal() { return journal_; }
  OutputFolder& tables() { return folder_->tables(); }

  /// Makes the runs that are not done, from a seed on, and returns how many they were.
  std::size_t make_missing(const SweepData& data, std::size_t first_index) {
    std::vector<SweepRun> runs = missing_runs(data, first_index);
    if (slurm_ && !runs.empty()) {
      slurm_->await_earlier(plan_, runs);
      reload();
      runs = missing_runs(data, first_index);
    }
    if (runs.empty()) return 0;
    slurm_ ? slurm_->run(plan_, runs, *snapshot_) : run_here(runs);
    reload();
    return runs.size();
  }

  void clean_up() const {
    if (slurm_) slurm_->clean_up();
  }

private:
  void reload() {
    journal_.reload([&](std::string_view dependencies) { return are_unchanged(dependencies, *snapshot_); });
  }

  void run_here(const std::vector<SweepRun>& runs) {
    const auto key = [&](std::size_t run) { return Journal::key(plan_.identity(runs[run].point), runs[run].seed); };
    const auto load = [&](std::size_t run) { return plan_.load(runs[run]); };
    run_locally({runs.size(), key, load, plan_.spec().timeout}, options_.processes(), *snapshot_, journal_,
                options_.shows_progress);
  }

  const SweepPlan& plan_;
  const SweepOptions& options_;
  std::optional<SlurmExecutor> slurm_;
  std::optional<SweepFolder> folder_;
  std::optional<ScratchFolder> scratch_;
  std::optional<Snapshot> snapshot_;
  Journal journal_;
};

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
  const std::vector<std::string> warnings = plan.check();
  if (options.shows_warnings) print_warnings(warnings);

  Runner runner(plan, folder, options);
  SweepData data{plan, runner.journal(),
                 std::max(plan.spec().seeds, adaptive ? std::min(fewest_seeds_to_judge, most_seeds) : 0)};
  SweepResult result;
  // Every point gets the same seeds, so that differences stay paired.
  for (std::size_t tried = 0;; data.seeds = std::min(most_seeds, data.seeds + (data.seeds + 1) / 2)) {
    result.started += runner.make_missing(data, tried);
    tried = data.seeds;
    result.precise_enough = !adaptive || is_precise_enough(data, within, !unit_of(precision.within).empty());
    if (result.precise_enough || data.seeds >= most_seeds) break;
  }
  result.seeds = data.seeds;
  const fs::path staging = runner.tables().path();
  result.failures = write_sweep_tables(data, staging);
  result.pictures = illustrate_sweep(data, result.failures, staging);
  runner.tables().commit();
  runner.clean_up();
  for (Picture& picture : result.pictures) picture.svg = folder / picture.svg.lexically_relative(staging);
  return result;
}

}  // namespace kumosim
