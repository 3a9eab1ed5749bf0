#include "policy/packing/node_filling.hpp"

namespace kumosim {
namespace {

class BestFitMapping final : public MappingPolicy, private NodeRanking {
public:
  void begin(const Platform& platform, const Workload& /*workload*/, Random /*random*/) override {
    scale_ = RoomScale(platform);
    remember_scores(platform);
  }
  [[nodiscard]] bool compares_groups() const override { return true; }
  bool map(Mapping& mapping) override { return fill_best_nodes(mapping, *this); }

private:
  double place(Mapping& mapping, std::span<const std::size_t> instances, NodeId node) override {
    const auto tightest = [&](std::size_t instance, DeviceId device) {
      return mapping.tightest_score(instance, device);
    };
    if (mapping.fill_node(instances, node, tightest) == infinity) return infinity;
    const auto free = [&](DeviceId device, std::size_t dimension) { return mapping.free(device, dimension); };
    return scale_.of(mapping.platform(), node, free) + mapping.load_met(instances);
  }
  [[nodiscard]] double least_score(double room) const override { return room; }

  RoomScale scale_;
};

const Registered<BestFitMapping> best_fit_mapping(
    "best-fit", "The node that is left with the least room, and on it the fullest devices.");

}  // namespace
}  // namespace kumosim
