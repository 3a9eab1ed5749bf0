#pragma once

#include "input/scenario_file.hpp"
#include "results/pictures/pictures.hpp"
#include "results/summary.hpp"

namespace kumosim {

struct RunResult {
  Summary summary;
  std::vector<std::pair<std::string, std::string>> headlines;
  std::vector<Picture> pictures;
};

/// Runs a scenario and writes its results into a folder that exists.
RunResult run_into(LoadedScenario& loaded, const fs::path& folder, bool shows_progress);
/// Shell patterns for the files that it writes.
std::vector<std::string> result_names(const LoadedScenario& loaded);
/// Runs a scenario and writes nothing.
Summary run_for_summary(LoadedScenario& loaded);
/// The keys of every summary, in order.
const std::vector<std::string>& summary_keys();

}  // namespace kumosim
