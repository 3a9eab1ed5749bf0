#pragma once

#include "results/summary.hpp"

namespace kumosim {

/// Writes the CSV tables of a run that has ended.
void write_tables(const Finished& run, const std::vector<Group>& groups, const fs::path& folder);

/// The files that those are.
std::vector<std::string> table_names(const Scenario& scenario);

}  // namespace kumosim
