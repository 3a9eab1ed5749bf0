#pragma once

#include <optional>

#include "core/files.hpp"
#include "model/topology.hpp"

namespace kumosim {

/// A fabric as it is cabled.
struct Cabling {
  Topology topology;
  std::vector<std::size_t> ports;  ///< by arc, the port that it leaves by
};

/// Reads a CSV file with `board`, `port`, `peer_board` and `peer_port`, in which a cable stands once or both ways.
/// If a topology is given, the cables must be its own. Throws InputError.
Cabling load_cabling(const fs::path& path, const std::optional<Topology>& topology);

}  // namespace kumosim
