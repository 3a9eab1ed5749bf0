#include "policy/reconfiguration.hpp"

namespace kumosim {
namespace {

class NoHarm final : public ReconfigurationPolicy {
public:
  Proposal reconfigure(const Round& round, const ClusterView& cluster) override {
    return maximise_gain(round, cluster, [](const Objective& objective, const Metrics& before, const Metrics& after) {
      return !objective.is_worse(after, before);
    });
  }
};

const Registered<NoHarm> no_harm_rounds("no-harm",
                                        "As satisfaction, but nobody gets worse on what they asked to minimise.");

}  // namespace
}  // namespace kumosim
