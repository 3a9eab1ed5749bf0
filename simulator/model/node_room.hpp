#pragma once

#include <span>
#include <vector>

#include "model/platform.hpp"

namespace kumosim {

/// Measures the room of a whole node in one number. Each kind of reserved device counts with its cores, or else its
/// memory, logic or share, over the most that any node has of that.
class RoomScale {
public:
  RoomScale() = default;
  explicit RoomScale(const Platform& platform);

  [[nodiscard]] double of(std::size_t type, const Resources& amounts) const {
    return weights_[type] * static_cast<double>(amounts[dimensions_[type]]);
  }

  /// `free` gives what is left of a dimension of a device. The order of like devices does not change the rounding.
  template <class Free>
  [[nodiscard]] double of(const Platform& platform, NodeId node, Free free) const {
    double room = 0;
    Amount of_type = 0;
    const IdRange<DeviceId> devices = platform.nodes[node].devices;
    for (const DeviceId device : devices) {
      const std::size_t type = platform.devices[device].type;
      of_type += std::max<Amount>(0, free(device, dimensions_[type]));
      const DeviceId next(device + 1);
      if (devices.contains(next) && platform.devices[next].type == type) continue;
      room += weights_[type] * static_cast<double>(of_type);
      of_type = 0;
    }
    return room;
  }

private:
  std::vector<std::size_t> dimensions_;  // by type
  std::vector<double> weights_;
};

/// Those on whose devices these claims are, in order.
SmallVector<NodeId, 4> nodes_of(const Platform& platform, const Claims& claims);

/// A node of each group that has devices.
std::vector<NodeId> sample_nodes(const Platform& platform);

}  // namespace kumosim
