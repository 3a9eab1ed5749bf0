#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"

namespace kumosim {

/// The commands of a Slurm cluster. Each throws, with what Slurm said, if it fails.
class Slurm {
public:
  /// `most_at_once` is how many tasks of an array may run together, or 0 for any number.
  Slurm(const std::vector<std::string>& sbatch_arguments, std::size_t most_at_once);

  /// The most tasks that the cluster takes in one array.
  [[nodiscard]] std::size_t largest_array() const;
  /// Returns false if the array is refused for a limit on jobs, and a smaller one might do. Slurm's own messages about
  /// a task go to task-N.log beside the script.
  [[nodiscard]] bool submit(const fs::path& script, std::size_t tasks) const;
  /// The paths of the scripts of the user's jobs that are pending or running, a line each.
  [[nodiscard]] std::string active_scripts() const;

private:
  std::vector<std::string> sbatch_arguments_;
  std::vector<std::string> cluster_;  // the argument that names another, if any
  std::size_t most_at_once_;
};

}  // namespace kumosim
