#include "policy/dispatch.hpp"

namespace kumosim {
namespace {

class RoundRobin final : public DispatchPolicy {
public:
  std::size_t choose(std::span<const ReplicaLoad> replicas, std::size_t number) override {
    return number % replicas.size();
  }
};

const Registered<RoundRobin> round_robin_dispatch("round-robin", "Each replica in turn.");

}  // namespace
}  // namespace kumosim
