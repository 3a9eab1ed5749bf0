#include "policy/packing/descent.hpp"

namespace kumosim {
namespace {

/// Counts as waste what typical GPU pods cannot use, and in part the GPUs that a node has too few cores left to feed.
/// Among equals it takes the fullest node. Its three constants are calibrated on Alibaba's trace of 2023.
class Pack final : public Descent {
public:
  Pack() : Descent({.counts_cpu_pods = false}) {}

private:
  [[nodiscard]] double waste_of(const GpuRoom& room) const override {
    constexpr double margin = 1.25;  // over the mean, as pods differ
    constexpr double weight = 0.25;
    const double cores_a_gpu = margin * fragmentation().cores_a_gpu();
    const double fed = cores_a_gpu > 0 ? static_cast<double>(room.cores) / cores_a_gpu : infinity;
    const double starved = std::max(0.0, static_cast<double>(room.all_free()) - fed) / whole;
    return fragmentation().of(room) + weight * starved;
  }

  [[nodiscard]] double score_of(double rise, double room) const override {
    constexpr double weight = 0.01;
    return rise + weight * room;
  }
};

const Registered<Pack> pack_mapping("pack",
                                    "As `fgd`, but it also keeps cores beside free GPUs, and fills full nodes first.");

}  // namespace
}  // namespace kumosim
