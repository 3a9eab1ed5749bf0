#include "policy/reconfiguration.hpp"

namespace kumosim {
namespace {

class Satisfaction final : public ReconfigurationPolicy {
public:
  Proposal reconfigure(const Round& round, const ClusterView& cluster) override {
    return maximise_gain(round, cluster);
  }
};

const Registered<Satisfaction> satisfaction_rounds(
    "satisfaction", "Minimises the sum of after/before for response time and price, with GLPK.");

}  // namespace
}  // namespace kumosim
