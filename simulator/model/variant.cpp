#include "model/variant.hpp"

#include <algorithm>

namespace kumosim {

Demand demand_of(const Variant& variant, const DeviceType& device) {
  Demand demand;
  const auto is_model = [&](const Name& model) { return model.text == device.model; };
  if (variant.device.text != device.kind || (!variant.models.empty() && std::ranges::none_of(variant.models, is_model)))
    return demand;
  const bool reserved = device.sharing == Sharing::reserved;
  demand.needs = variant.needs;
  if (reserved && demand.needs == Resources{}) demand.needs[share] = whole;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    // A share of a device is that share of all it has, so that it competes with needs stated in other terms.
    __extension__ using Wide = __int128;
    if (demand.needs[d] == 0)
      demand.needs[d] = static_cast<Amount>(Wide{device.capacity[d]} * std::min(demand.needs[share], whole) / whole);
    if (demand.needs[d] > device.capacity[d]) return demand;
    if (demand.needs[d] > 0)
      demand.fraction =
          std::max(demand.fraction, static_cast<double>(demand.needs[d]) / static_cast<double>(device.capacity[d]));
  }
  demand.runs = true;
  if (reserved) {
    demand.claim = demand.needs;
    demand.load = demand.fraction;
    return demand;
  }
  // The smallest claim there is: it holds nothing back, and lets the ledger count the device's tenants.
  demand.claim[share] = 1;
  if (device.sharing == Sharing::time_shared && device.capacity[cores] > 0) {
    const Amount used = demand.needs[cores] > 0 ? demand.needs[cores] : std::min(whole, device.capacity[cores]);
    demand.load = static_cast<double>(used) / static_cast<double>(device.capacity[cores]);
  } else if (device.sharing == Sharing::time_shared && demand.needs[share] > 0) {
    demand.load = static_cast<double>(demand.needs[share]) / whole;
  }
  if (demand.fraction == 0) demand.fraction = demand.load;
  return demand;
}

}  // namespace kumosim
