#pragma once

#include "core/ids.hpp"

namespace kumosim {

/// The work on a device, or in one reservation of it.
struct DeviceLoad {
  std::size_t running = 0;
  std::size_t waiting = 0;   ///< for the device itself, or for its memory
  std::size_t expected = 0;  ///< of invocations that have begun, but are still at a stage before it or on their way
  double wanted = 0;         ///< what the running ones would use of it; above 1 they slow each other
  // Seconds of all of it that each kind still needs.
  double running_work = 0;
  double waiting_work = 0;
  double expected_work = 0;
};

/// The shared flows in one direction of a link.
struct ChannelLoad {
  std::size_t transfers = 0;
  double bytes = 0;     ///< of those transfers in all, sent or not
  double capacity = 0;  ///< what the trace and the reservations leave them now, in bytes a second
};

/// What is really running and queued now, for all tenants. This base is a platform on which nothing is invoked.
class LoadView {
public:
  virtual ~LoadView() = default;
  [[nodiscard]] virtual DeviceLoad of(DeviceId /*device*/) const { return {}; }
  [[nodiscard]] virtual ChannelLoad of(ChannelId /*channel*/) const { return {}; }
};

}  // namespace kumosim
