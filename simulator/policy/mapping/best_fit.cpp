#include "policy/mapping.hpp"

namespace kumosim {
namespace {

class BestFitMapping final : public MappingPolicy {
public:
  bool map(Mapping& mapping) override {
    return mapping.fill([&](std::size_t instance, DeviceId device) {
      const Resources& capacity = mapping.platform().type_of(device).capacity;
      const Resources& claim = mapping.demand(instance, device).claim;
      double left = 0;
      for (std::size_t d = 0; d < dimension_count; ++d) {
        if (claim[d] > 0)
          left += static_cast<double>(mapping.free(device, d) - claim[d]) / static_cast<double>(capacity[d]);
      }
      return left + mapping.first_free_score(device);
    });
  }
};

const Registered<BestFitMapping> best_fit_mapping(
    "best-fit", "The devices that are left with the least room, which keeps others whole.");

}  // namespace
}  // namespace kumosim
