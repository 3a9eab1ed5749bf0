#include "policy/queue.hpp"

namespace kumosim {
namespace {

class Reject final : public QueuePolicy {
public:
  [[nodiscard]] bool lets_wait() const override { return false; }
  std::vector<Move> schedule(const QueueView& /*queue*/) override { return {}; }
};

const Registered<Reject> reject_queue("reject", "A request that does not fit on arrival is rejected.");

}  // namespace
}  // namespace kumosim
