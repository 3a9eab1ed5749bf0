#pragma once

#include <string>
#include <vector>

#include "study/snapshot.hpp"

namespace kumosim {

/// Finds which of the user's files the policy programs of one run depend on. Python tells of each through a log, from
/// python/sweep/sitecustomize.py, and runs their copies. Any other file that a command names must stay as it was.
class PolicyWatch {
public:
  /// Sets the environment for the programs, so it is for a process that makes one run.
  PolicyWatch(Snapshot& snapshot, std::vector<fs::path> named);
  PolicyWatch(const PolicyWatch&) = delete;
  PolicyWatch& operator=(const PolicyWatch&) = delete;
  ~PolicyWatch();

  /// Call when the programs have exited. Returns the files with their fingerprints, on one line. Throws if one that
  /// was not read from the snapshot has changed.
  [[nodiscard]] std::string dependencies() const;

private:
  Snapshot& snapshot_;
  std::vector<fs::path> named_;
  fs::path log_;
};

/// Whether the files of such a line are the same in this snapshot. It takes those that it lacks.
bool are_unchanged(std::string_view dependencies, Snapshot& snapshot);

}  // namespace kumosim
