#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/ids.hpp"

namespace kumosim {

/// A flow, as far as its symmetry goes.
struct FlowShape {
  std::uint64_t colour;  ///< the same for flows that differ only in their channels
  std::span<const ChannelId> there;
  std::span<const ChannelId> back;
};

/// Flows that keep the same rate, since each meets channels like the others', with flows like the others' on them.
struct FlowClass {
  std::vector<std::uint32_t> members;
  // One channel stands for all that are like it, and is listed once for each member that takes it.
  std::vector<ChannelId> there;
  std::vector<ChannelId> back;
};

/// Sorts flows that have their channels to themselves into classes, by colour refinement. Returns nothing if that takes
/// more than `most_classes`.
std::vector<FlowClass> find_flow_classes(std::span<const FlowShape> flows,
                                         const std::function<std::uint64_t(ChannelId)>& colour_of,
                                         std::size_t most_classes);

}  // namespace kumosim
