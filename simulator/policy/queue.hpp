#pragma once

#include <deque>
#include <set>

#include "policy/placement.hpp"

namespace kumosim {

struct Waiting {
  RequestId id;
  double estimate = infinity;
  const Application* application = nullptr;
};

/// What a queue policy may see.
struct QueueView {
  const ClusterView& cluster;
  const std::deque<Waiting>& waiting;                           ///< in order of arrival
  const std::set<std::pair<double, RequestId>>& expected_ends;  ///< of all that hold resources
  /// What moves under way hold beyond their deployments' placements, and until when at the latest.
  std::vector<std::pair<double, Claims>> moving;
  PlacementPolicy& placement;
  /// False if nothing has changed since the last call but that one request has joined the queue.
  bool changed = true;

  /// Where the placement policy would put a request if this much were free.
  [[nodiscard]] std::optional<Placement> fit(const Waiting& job, const Ledger& free) const {
    if (!free.may_fit(job.application->least_claim)) return {};
    return placement.place(cluster.deployments[job.id].request, cluster.with(free)).placement;
  }
};

/// Decides when requests that did not fit on arrival start.
class QueuePolicy : public Policy {
public:
  using Kind = QueuePolicy;
  static constexpr const char* kind = "queue";

  /// False to reject whatever does not fit at once.
  [[nodiscard]] virtual bool lets_wait() const { return true; }
  /// The requests that start now. Their placements must fit together.
  virtual std::vector<Move> schedule(const QueueView& queue) = 0;
  /// The resources that waiting requests count on. Reconfiguration leaves them alone.
  [[nodiscard]] virtual std::set<ResourceId> booked() const { return {}; }
  /// When to be asked again even if nothing changes before.
  [[nodiscard]] virtual double next_look() const { return infinity; }
};

/// Remembers what has not fitted, so that like requests are not tried again while room only shrinks.
class Misfits {
public:
  explicit Misfits(const QueueView& queue) : queue_(queue) {}

  std::optional<Placement> fit(const Waiting& job, const Ledger& free) {
    if (!free.may_fit(job.application->least_claim)) return {};
    const RequestShape key = queue_.cluster.deployments[job.id].request.shape();
    if (failed_.contains(key)) return {};
    std::optional<Placement> placement = queue_.fit(job, free);
    if (!placement) failed_.insert(key);
    return placement;
  }

private:
  const QueueView& queue_;
  std::set<RequestShape> failed_;
};

}  // namespace kumosim
