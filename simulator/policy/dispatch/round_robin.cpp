#include "policy/dispatch.hpp"

namespace kumosim {
namespace {

class RoundRobin final : public DispatchPolicy {
public:
  std::size_t choose(const DispatchView& dispatch) override { return dispatch.number % dispatch.replicas; }
};

const Registered<RoundRobin> round_robin_dispatch("round-robin", "Each replica in turn.");

}  // namespace
}  // namespace kumosim
