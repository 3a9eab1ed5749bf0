#pragma once

#include "study/journal.hpp"
#include "study/sweep_plan.hpp"

namespace kumosim {

/// Gives each run a process of its own, `jobs` at a time, and records how it ended.
void run_locally(SweepPlan& plan, const std::vector<SweepRun>& runs, std::size_t jobs, Journal& journal,
                 bool shows_progress);

struct SlurmOptions {
  std::vector<std::string> command;  ///< that started this sweep
  std::vector<std::string> sbatch_arguments;
  std::size_t chunk = 1;  ///< the fewest runs in one task of the array
};

/// Submits the runs as one job array and waits for it. Each task starts the same command with `--slurm-task`.
void run_on_slurm(SweepPlan& plan, const std::vector<SweepRun>& runs, const SlurmOptions& options,
                  const fs::path& folder);
/// The runs in a task's file. Throws if the inputs have changed since they were submitted.
std::vector<SweepRun> read_slurm_task(SweepPlan& plan, const fs::path& file);

}  // namespace kumosim
