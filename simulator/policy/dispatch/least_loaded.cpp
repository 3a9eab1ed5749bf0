#include "policy/dispatch.hpp"

namespace kumosim {
namespace {

class LeastLoaded final : public DispatchPolicy {
public:
  std::size_t choose(const DispatchView& dispatch) override {
    return replica_with_lowest(dispatch, [&](std::size_t replica) {
      return dispatch.invocations(replica) + dispatch.runs_of_others(replica);
    });
  }
};

const Registered<LeastLoaded> least_loaded_dispatch(
    "least-loaded", "The replica with the fewest invocations, counting other tenants' on shared devices.");

}  // namespace
}  // namespace kumosim
