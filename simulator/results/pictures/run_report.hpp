#pragma once

#include "results/pictures/page.hpp"
#include "results/summary.hpp"

namespace kumosim {

/// Draws a run's plots from the tables in its folder, and writes report.html if that is asked for.
std::vector<Picture> illustrate_run(const Finished& run, const Summary& summary, const OutputSettings& output,
                                    const std::string& scenario_text, const fs::path& folder);

/// The sites, then some of the fabrics.
std::vector<Diagram> draw_platform(const Platform& platform, const Workload& workload, const Outcome& outcome);

/// Shell patterns for the files that it may write.
std::vector<std::string> illustration_names(const OutputSettings& output);

}  // namespace kumosim
