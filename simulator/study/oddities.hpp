#pragma once

#include "policy/scenario.hpp"

namespace kumosim {

/// Warnings about what is valid but cannot be meant, such as limits that no site can meet.
std::vector<std::string> find_oddities(const Scenario& scenario);

}  // namespace kumosim
