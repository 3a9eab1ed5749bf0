#pragma once

#include <optional>
#include <span>

#include "optimize/assignment.hpp"

namespace kumosim {

/// A bin for each piece, so that few leave their homes. Nothing if a bounded search finds no way.
std::optional<std::vector<std::uint32_t>> pack_bins(std::span<const Assignment::Piece* const> pieces,
                                                    const std::vector<Resources>& rooms);

}  // namespace kumosim
