#pragma once

#include "input/scenario_file.hpp"

namespace kumosim {

/// What every command does with a scenario before it runs. Returns all warnings, and throws InputError if its samples,
/// timed rounds or failures will plainly pass their limit.
std::vector<std::string> review(const LoadedScenario& loaded);
void print_warnings(const std::vector<std::string>& warnings);

}  // namespace kumosim
