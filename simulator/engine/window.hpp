#pragma once

#include <cstdint>

namespace kumosim {

/// Where a run stands against the time that its statistics cover. Once it is over, only work in progress goes on.
enum class Window : std::uint8_t { warming_up, open, over };

}  // namespace kumosim
