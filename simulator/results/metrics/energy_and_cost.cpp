#include "results/metrics/energy.hpp"
#include "results/summary.hpp"

namespace kumosim {

void add_energy(const Finished& run, Summary& summary) {
  const Platform& platform = run.platform();
  double joules = 0;
  double cost = 0;
  double grams = 0;
  for (std::size_t site = 0; site < platform.sites.size(); ++site) {
    const double used = energy_of(platform, SiteId(site), run.outcome.usage, run.span());
    joules += used;
    cost += used / joules_per_kwh * platform.tier_of(SiteId(site)).electricity_price;
    grams += used / joules_per_kwh * platform.tier_of(SiteId(site)).carbon_intensity;
  }
  double price = 0;
  for (const Device& device : platform.devices) price += platform.device_types[device.type]->price;
  for (const Link& link : platform.links) price += link.type->price;
  summary.add("energy_j", joules);
  summary.add("energy_per_invocation_j",
              mean_of(joules, static_cast<double>(run.recorded.invocations.completed_in_window())));
  summary.add("mean_power_w", mean_of(joules, run.span()));
  summary.add("electricity_cost", cost);
  summary.add("carbon_g", grams);
  summary.add("platform_price_per_month", price);
}

}  // namespace kumosim
