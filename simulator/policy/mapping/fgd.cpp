#include <cmath>

#include "policy/packing/descent.hpp"

namespace kumosim {
namespace {

/// Fragmentation gradient descent, with the scores of its authors' scheduler plug-in.
class Fgd final : public Descent {
public:
  Fgd() : Descent({}) {}

private:
  [[nodiscard]] bool breaks_ties_at_random() const override { return true; }
  [[nodiscard]] double waste_of(const GpuRoom& room) const override { return fragmentation().of(room); }

  /// The rounding matters: near ties go to the same nodes again and again, which keeps the others whole.
  [[nodiscard]] double score_of(double rise, double /*room*/) const override {
    constexpr double rounding = 1e-9;
    return -std::floor(100 / (1 + std::exp(rise)) + rounding);
  }
};

const Registered<Fgd> fgd_mapping("fgd", "The node on which the GPU share that typical pods cannot use rises least.");

}  // namespace
}  // namespace kumosim
