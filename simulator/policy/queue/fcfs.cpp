#include "policy/queue.hpp"

namespace kumosim {
namespace {

class FirstComeFirstServed final : public QueuePolicy {
public:
  std::vector<Move> schedule(const QueueView& queue) override {
    std::vector<Move> starts;
    if (!queue.changed) return starts;
    Ledger free = queue.cluster.ledger;
    for (const Waiting& job : queue.waiting) {
      std::optional<Placement> placement = queue.fit(job, free);
      if (!placement) break;
      free.reserve(placement->claims);
      starts.push_back({job.id, std::move(*placement)});
    }
    return starts;
  }
};

const Registered<FirstComeFirstServed> fcfs_queue("fcfs",
                                                  "First come, first served: nobody passes a request that waits.");

}  // namespace
}  // namespace kumosim
