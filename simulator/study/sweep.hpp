#pragma once

#include "results/pictures/pictures.hpp"
#include "study/slurm_executor.hpp"

namespace kumosim {

struct SweepOptions {
  std::size_t jobs = 0;  ///< runs, or Slurm tasks, at once; 0 for all cores, or for any number of tasks
  std::optional<SlurmOptions> slurm;
  bool shows_progress = true;
  bool shows_warnings = true;

  [[nodiscard]] std::size_t processes() const;
};

struct SweepResult {
  std::size_t seeds = 0;
  std::size_t started = 0;  ///< runs that were not done before
  bool precise_enough = true;
  std::vector<std::string> failures;
  std::vector<Picture> pictures;
};

/// Checks every point, prints its warnings, runs what the folder does not hold yet, and writes the tables.
SweepResult run_sweep(SweepPlan& plan, const fs::path& folder, const SweepOptions& options);

}  // namespace kumosim
