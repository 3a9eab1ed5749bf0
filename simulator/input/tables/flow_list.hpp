#pragma once

#include <string>

#include "optimize/slot_table.hpp"

namespace kumosim {

struct FlowList {
  SlotDemands demands;
  std::vector<std::string> names;
};

/// Reads lines of `source destination [flow id]`, in which lines with one id form a multicast. If there is no such
/// file, the name may be that of a built-in traffic pattern.
FlowList load_flows(const std::string& file_or_pattern, std::size_t boards);

}  // namespace kumosim
