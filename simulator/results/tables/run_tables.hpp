#pragma once

#include "results/summary.hpp"

namespace kumosim {

/// Writes the CSV tables of a run that has ended.
void write_tables(const Finished& run, const std::vector<Group>& groups, const fs::path& folder);

}  // namespace kumosim
