#pragma once

#include "study/sweep.hpp"

namespace kumosim {

/// Runs every scenario and sweep file of `source`, each into a folder of its own, and writes index.html with all
/// their plots. Returns the number of pictures.
std::size_t make_figures(const fs::path& source, const fs::path& folder, const SweepOptions& options);

/// Shell patterns for the files that it writes.
std::vector<std::string> figure_names(const fs::path& source);

}  // namespace kumosim
