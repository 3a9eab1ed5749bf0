#pragma once

#include <vector>

#include "model/platform_spec.hpp"

namespace kumosim {

/// A time or size: a constant or random part, and a part proportional to the invocation's input.
struct Work {
  Distribution base;
  double per_input = 0;

  [[nodiscard]] double mean(double input) const { return base.mean() + per_input * input; }
  double draw(double input, Random& random) const { return base.draw(random) + per_input * input; }
};

/// What a variant takes of one type of device.
struct Demand {
  bool runs = false;
  Resources claim{};      ///< what placing it reserves
  double fraction = 0;    ///< of the device, for its price and as the size of its reservation
  double load = 1;        ///< of the device's compute, for each run
  Amount run_memory = 0;  ///< what each run takes of a time-shared device
};

/// A way to run a task on one kind of device.
struct Variant {
  Name device;
  std::vector<Name> models;
  Resources needs{};
  Resources uses{};  ///< by one run; nothing for all of its needs
  Work time;
  double load_time = 0;
  std::vector<Demand> demands;  ///< by device type; set by prepare()
};

Demand demand_of(const Variant& variant, const DeviceType& device);

}  // namespace kumosim
