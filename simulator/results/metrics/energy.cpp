#include "results/metrics/energy.hpp"

namespace kumosim {

double energy_of(const Platform& platform, SiteId site, const Usage& usage, double span) {
  const auto joules = [&](const Power& power, double busy, double down) {
    return power.idle * (span - down) + (power.busy - power.idle) * busy;
  };
  double total = 0;
  for (const NodeId node : platform.sites[site].nodes)
    total += joules(platform.nodes[node].type->power, usage.node_busy[node], usage.node_down[node]);
  for (const DeviceId device : platform.sites[site].devices)
    total += joules(platform.type_of(device).power, usage.device_busy[device], usage.device_down[device]);
  return total;
}

}  // namespace kumosim
