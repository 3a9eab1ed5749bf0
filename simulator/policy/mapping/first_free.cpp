#include "policy/packing/node_filling.hpp"

namespace kumosim {
namespace {

class FirstOrIdlest final : public NodeRanking {
public:
  double place(Mapping& mapping, std::span<const std::size_t> instances, NodeId node) override {
    return mapping.fill_node(instances, node,
                             [&](std::size_t, DeviceId device) { return mapping.first_free_score(device); });
  }
  [[nodiscard]] double least_score(double /*room*/) const override { return 0; }
};

class FirstFree final : public MappingPolicy {
public:
  bool map(Mapping& mapping) override { return fill_first_free(mapping); }
};

const Registered<FirstFree> first_free_mapping("first-free",
                                               "The first device that fits; of shared devices, the least loaded.");

}  // namespace

bool fill_first_free(Mapping& mapping) {
  bool is_large = false;
  bool is_unordered = true;
  for (std::size_t instance = 0; instance < mapping.size(); ++instance) {
    is_large |= mapping.eligible(instance).size() > 4 * NodeIndexes::few_nodes;
    is_unordered &= mapping.eligibility(instance).is_unordered;
  }
  if (!is_large || !is_unordered)
    return mapping.fill([&](std::size_t, DeviceId device) { return mapping.first_free_score(device); });
  FirstOrIdlest ranking;
  return fill_best_nodes(mapping, ranking);
}

}  // namespace kumosim
