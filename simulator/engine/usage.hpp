#pragma once

#include <vector>

namespace kumosim {

/// Seconds of full use and of failure, and bytes carried, since the start of the run.
struct Usage {
  std::vector<double> device_busy;
  std::vector<double> device_down;
  std::vector<double> node_busy;
  std::vector<double> node_down;
  std::vector<double> channel_bytes;

  /// Leaves what has been added since then.
  void subtract(const Usage& earlier);
};

}  // namespace kumosim
