#pragma once

#include <functional>

#include "input/scenario_file.hpp"
#include "study/journal.hpp"
#include "study/snapshot.hpp"

namespace kumosim {

/// Runs to be made, numbered from 0.
struct RunList {
  std::size_t count = 0;
  std::function<std::string(std::size_t)> key;  ///< in the journal
  std::function<LoadedScenario(std::size_t)> load;
  double timeout = infinity;
};

/// Gives each run a process of its own, `jobs` at a time, and records how it ended.
void run_locally(const RunList& runs, std::size_t jobs, Snapshot& snapshot, Journal& journal, bool shows_progress);

}  // namespace kumosim
