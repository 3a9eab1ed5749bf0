#include "policy/queue.hpp"

namespace kumosim {
namespace {

class Reject final : public QueuePolicy {
public:
  [[nodiscard]] bool lets_wait() const override { return false; }

  /// Only what has been interrupted waits.
  void schedule(Queue& queue) override {
    queue.line().visit(0, [&](const Waiting& job) {
      queue.try_start(job);
      return true;
    });
  }
};

const Registered<Reject> reject_queue("reject", "A request that does not fit on arrival is rejected.");

}  // namespace
}  // namespace kumosim
