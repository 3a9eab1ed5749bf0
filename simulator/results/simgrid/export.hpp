#pragma once

#include "core/files.hpp"
#include "model/platform.hpp"

namespace kumosim {

/// Writes a platform as a file that SimGrid loads, with the same routes. Returns a sentence for each kind of thing that
/// SimGrid has no equal for. Throws ValueError if there are too many routes to list.
std::vector<std::string> export_to_simgrid(const Platform& platform, const fs::path& file);

}  // namespace kumosim
