#pragma once

#include <optional>
#include <string>

namespace kumosim {

/// Bits a second from a label such as "2,5 Gbps", "2x10G", "OC-192c" or "300M-1Gb/s". Of several, the lowest.
std::optional<double> speed_in_label(const std::string& label);

}  // namespace kumosim
