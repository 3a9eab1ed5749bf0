#include <algorithm>

#include "policy/dispatch.hpp"

namespace kumosim {
namespace {

class LeastLoaded final : public DispatchPolicy {
public:
  std::size_t choose(std::span<const ReplicaLoad> replicas, std::size_t /*number*/) override {
    return static_cast<std::size_t>(std::ranges::min_element(replicas, {}, &ReplicaLoad::invocations) -
                                    replicas.begin());
  }
};

const Registered<LeastLoaded> least_loaded_dispatch("least-loaded",
                                                    "The replica with the fewest invocations in progress or queued.");

}  // namespace
}  // namespace kumosim
