#pragma once

#include <unordered_map>

#include "policy/queue.hpp"

namespace kumosim {

/// Chooses the deployments that give way to a request of a higher priority: those of the lowest priority first, and of
/// those the last to start. None is taken that the request can do without.
class Preemption {
public:
  struct Plan {
    std::vector<RequestId> victims;
    Fit fit;
  };

  explicit Preemption(const Workload& workload) : workload_(workload) {}

  void note(const Holding& holding, int sign);
  /// Of all that hold room.
  [[nodiscard]] double lowest_priority() const { return holders_.empty() ? infinity : holders_.begin()->priority; }
  /// Nothing if it fits as things are, or would not even then.
  [[nodiscard]] std::optional<Plan> plan(Queue& queue, const Waiting& job) const;

private:
  struct Holder {
    double priority;
    std::int64_t youth;
    std::size_t request;

    bool operator<(const Holder& other) const {
      return std::tie(priority, youth, request) < std::tie(other.priority, other.youth, other.request);
    }
  };

  const Workload& workload_;
  std::set<Holder> holders_;
  std::unordered_map<std::size_t, std::int64_t> youths_;  // by request; lower for those that started later
  std::int64_t starts_ = 0;
};

}  // namespace kumosim
