#include "policy/dispatch.hpp"

namespace kumosim {
namespace {

class EarliestFinish final : public DispatchPolicy {
public:
  std::size_t choose(const DispatchView& dispatch) override {
    return replica_with_lowest(dispatch, [&](std::size_t replica) { return dispatch.expected_finish(replica); });
  }
};

const Registered<EarliestFinish> earliest_finish_dispatch(
    "earliest-finish", "The replica that is expected to finish it first, transfers and all queues included.");

}  // namespace
}  // namespace kumosim
