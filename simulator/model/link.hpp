#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/units.hpp"

namespace kumosim {

/// One step of a link that carries data in blocks: a DMA engine, a FIFO, a wire.
struct Stage {
  double bandwidth = infinity;
  double latency = 0;
};

/// From its time on, a traced link has this bandwidth and latency. A negative value leaves that one as it was.
struct LinkChange {
  double time = 0;
  double bandwidth = -1;
  double latency = -1;
};

struct LinkType {
  double bandwidth = infinity;
  double latency = 0;
  double efficiency = 1;
  double price = 0;
  bool half_duplex = false;
  bool fat_pipe = false;  ///< transfers do not share it
  std::string cell;       ///< the name of the Wi-Fi cell that it is a station of, if any
  std::vector<Stage> stages;
  double block = 0;
  bool pipelined = false;
  std::vector<LinkChange> trace;
  double rate_of_stages = infinity;  ///< set by prepare()

  void prepare();
  /// The payload bytes a second that the link sustains.
  [[nodiscard]] double rate() const { return std::min(bandwidth * efficiency, rate_of_stages); }
  /// The payload bytes that it could carry one way in this time, as its trace goes.
  [[nodiscard]] double capacity_between(double from, double to) const;
  /// What a lone transfer of this size takes beyond size / rate() and the latency, in constant time.
  [[nodiscard]] double stage_delay(double size) const;

private:
  [[nodiscard]] double staged_time(double size) const;
};

}  // namespace kumosim
