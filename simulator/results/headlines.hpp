#pragma once

#include "results/summary.hpp"

namespace kumosim {

/// The few lines that say how a run went, as topics and sentences. Topics with nothing to say are left out.
std::vector<std::pair<std::string, std::string>> headlines(const Finished& run, const Summary& summary);

}  // namespace kumosim
