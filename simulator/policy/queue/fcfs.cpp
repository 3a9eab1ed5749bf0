#include "policy/queue.hpp"

namespace kumosim {
namespace {

class FirstComeFirstServed final : public QueuePolicy {
public:
  [[nodiscard]] bool lets_pass() const override { return false; }

  void schedule(Queue& queue) override {
    const bool is_first_new = queue.news().arrivals == queue.line().size();
    if (!queue.news().has_changed && !is_first_new) return;
    queue.line().visit(0, [&](const Waiting& job) { return queue.try_start(job); });
  }
};

const Registered<FirstComeFirstServed> fcfs_queue("fcfs",
                                                  "First come, first served: nobody passes a request that waits.");

}  // namespace
}  // namespace kumosim
