#pragma once

#include "study/slurm.hpp"
#include "study/snapshot.hpp"
#include "study/sweep_plan.hpp"

namespace kumosim {

struct SlurmOptions {
  std::vector<std::string> sbatch_arguments;
  std::size_t chunk = 1;  ///< the fewest runs in one task of the array
};

/// Has a sweep's runs made by job arrays. Each submission is a folder with all that its tasks need, so that they go on
/// whatever becomes of this process or of the user's files.
class SlurmExecutor {
public:
  /// `most_at_once` is as for Slurm.
  SlurmExecutor(const SlurmOptions& options, std::size_t most_at_once, const fs::path& sweep_folder);

  /// A new folder for the sweep's snapshot.
  [[nodiscard]] fs::path new_snapshot_folder() const;
  /// Waits for the jobs that an earlier command submitted for any of these runs.
  void await_earlier(const SweepPlan& plan, const std::vector<SweepRun>& runs) const;
  /// Submits the runs as one array, and waits for it.
  void run(const SweepPlan& plan, const std::vector<SweepRun>& runs, const Snapshot& snapshot) const;
  /// Removes the snapshots, unless a job may still need them.
  void clean_up() const;

private:
  [[nodiscard]] std::vector<fs::path> active_submissions() const;
  void await(const fs::path& submission) const;
  void write_script(const SweepPlan& plan, const fs::path& submission, const Snapshot& snapshot) const;

  Slurm slurm_;
  std::size_t chunk_;
  fs::path sweep_folder_;
  fs::path folder_;
};

/// What a task of the array does.
struct SlurmTask {
  fs::path file;
  fs::path sweep_folder;
  fs::path snapshot;
  double timeout = infinity;
  bool allow_commands = false;
  std::size_t jobs = 1;
};
void run_slurm_task(const SlurmTask& task);

}  // namespace kumosim
