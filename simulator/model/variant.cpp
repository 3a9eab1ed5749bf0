#include "model/variant.hpp"

#include <algorithm>

namespace kumosim {

namespace {

/// A share of a device is that share of all it has, so that it competes with needs stated in other terms.
Resources with_share_spread(Resources amounts, const DeviceType& device) {
  __extension__ using Wide = __int128;
  const Amount part = std::min(amounts[share], whole);
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (amounts[d] == 0) amounts[d] = static_cast<Amount>(Wide{device.capacity[d]} * part / whole);
  }
  return amounts;
}

bool fits_on(const Resources& amounts, const DeviceType& device) {
  return std::ranges::equal(amounts, device.capacity, std::less_equal());
}

double part_of(Amount amount, Amount all) {
  return amount == 0 ? 0 : static_cast<double>(amount) / static_cast<double>(all);
}

double largest_part(const Resources& amounts, const DeviceType& device) {
  double largest = 0;
  for (std::size_t d = 0; d < dimension_count; ++d)
    largest = std::max(largest, part_of(amounts[d], device.capacity[d]));
  return largest;
}

Demand reserved_demand(const Variant& variant, const DeviceType& device) {
  Resources needs = variant.needs;
  if (needs == Resources{}) needs[share] = whole;
  Demand demand;
  demand.claim = with_share_spread(needs, device);
  demand.fraction = largest_part(demand.claim, device);
  double part_of_reservation = variant.uses == Resources{} ? 1 : 0;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    // What the reservation does not name, it is taken to have in the same part as what it does.
    const double part = demand.claim[d] > 0 ? part_of(variant.uses[d], demand.claim[d])
                                            : part_of(variant.uses[d], device.capacity[d]) / demand.fraction;
    part_of_reservation = std::max(part_of_reservation, part);
  }
  demand.load = demand.fraction * std::min(1.0, part_of_reservation);
  return demand;
}

Demand shared_demand(const Variant& variant, const DeviceType& device) {
  Resources stated = variant.needs;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (variant.uses[d] > 0) stated[d] = variant.uses[d];
  }
  const Resources taken = with_share_spread(stated, device);
  Demand demand;
  demand.claim[share] = 1;  // the smallest there is: it holds nothing back, and lets the ledger count the tenants
  if (device.sharing == Sharing::time_shared) {
    demand.run_memory = stated[memory];
    if (device.capacity[cores] > 0) {
      const Amount used = taken[cores] > 0 ? taken[cores] : std::min(whole, device.capacity[cores]);
      demand.load = part_of(used, device.capacity[cores]);
    } else if (taken[share] > 0) {
      demand.load = part_of(taken[share], whole);
    }
  }
  demand.fraction = taken == Resources{} ? demand.load : largest_part(taken, device);
  return demand;
}

}  // namespace

Demand demand_of(const Variant& variant, const DeviceType& device) {
  const auto is_model = [&](const Name& model) { return model.text == device.model; };
  if (variant.device.text != device.kind) return {};
  if (!variant.models.empty() && std::ranges::none_of(variant.models, is_model)) return {};
  if (!fits_on(variant.needs, device) || !fits_on(variant.uses, device)) return {};
  Demand demand =
      device.sharing == Sharing::reserved ? reserved_demand(variant, device) : shared_demand(variant, device);
  demand.runs = true;
  return demand;
}

}  // namespace kumosim
