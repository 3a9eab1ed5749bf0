#include <algorithm>

#include "policy/dispatch.hpp"

namespace kumosim {
namespace {

class EarliestFinish final : public DispatchPolicy {
public:
  std::size_t choose(std::span<const ReplicaLoad> replicas, std::size_t /*number*/) override {
    return static_cast<std::size_t>(std::ranges::min_element(replicas, {}, &ReplicaLoad::expected_finish) -
                                    replicas.begin());
  }
};

const Registered<EarliestFinish> earliest_finish_dispatch(
    "earliest-finish", "The replica that is expected to finish it first, transfers included.");

}  // namespace
}  // namespace kumosim
