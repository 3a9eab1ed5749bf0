#include "results/tables/time_series.hpp"

#include <map>

#include "core/instants.hpp"
#include "results/metrics/energy.hpp"
#include "results/metrics/sketch.hpp"

namespace kumosim {

TimeSeries::TimeSeries(const Platform& platform, const fs::path& folder)
    : platform_(platform),
      table_(folder / "timeseries.csv", {"time_s", "tier", "kind", "utilisation", "throughput_mbps", "power_w"}) {}

void TimeSeries::add(double now, const Usage& usage) {
  const double span = now - last_time_;
  if (!is_before(last_time_, now)) return;
  Usage interval = usage;
  interval.subtract(last_);
  struct Sum {
    double used = 0;
    double capacity = 0;
    bool is_link = false;
  };
  std::map<std::pair<TierId, std::string_view>, Sum> sums;
  for (std::size_t id = 0; id < platform_.devices.size(); ++id) {
    Sum& sum = sums[{platform_.sites[platform_.devices[id].site].tier, platform_.type_of(DeviceId(id)).kind}];
    sum.used += interval.device_busy[id];
    sum.capacity += span;
  }
  for (std::size_t id = 0; id < platform_.links.size(); ++id) {
    const Link& link = platform_.links[id];
    if (link.type->rate() == infinity || link.role == Link::Role::cell) continue;
    Sum& sum = sums[{platform_.sites[site_of(platform_, link)].tier, role_name(link)}];
    const double lanes = link.role == Link::Role::cable && platform_.fabrics[link.from].has_circuits()
                             ? static_cast<double>(platform_.fabrics[link.from].type->stdm.value().lanes)
                             : 1;
    sum = {sum.used + interval.channel_bytes[2 * id] + interval.channel_bytes[2 * id + 1],
           sum.capacity + link.type->capacity_between(last_time_, now) * lanes * (link.type->half_duplex ? 1 : 2),
           true};
  }
  for (const auto& [key, sum] : sums) {
    const double used = sum.used > sum.capacity * 1e-9 ? sum.used : 0;
    table_.row(now, platform_.spec->tiers[key.first].name.text, key.second, mean_of(used, sum.capacity),
               sum.is_link ? used * 8e-6 / span : undefined, undefined);
  }
  for (std::size_t tier = 0; tier < platform_.tier_sites.size(); ++tier) {
    double joules = 0;
    for (const SiteId site : platform_.tier_sites[tier]) joules += energy_of(platform_, site, interval, span);
    if (joules > 0)
      table_.row(now, platform_.spec->tiers[tier].name.text, "power", undefined, undefined, joules / span);
  }
  last_ = usage;
  last_time_ = now;
}

}  // namespace kumosim
