#pragma once

#include <set>

#include "policy/holding.hpp"
#include "policy/placement.hpp"
#include "policy/queueing/waiting_line.hpp"

namespace kumosim {

/// How a waiting request could run: as itself or as its fallback, where, and for how long it is expected to.
struct Fit {
  ApplicationId application;
  Placement placement;
  double stay = infinity;
};

/// The waiting requests, as a queue policy works on them.
class Queue {
public:
  /// What has happened since the policy was last asked.
  struct News {
    std::size_t arrivals = 0;    ///< that have joined the end of the line
    bool has_changed = false;    ///< anything else has
    bool is_rearranged = false;  ///< the line, by more than arrivals at its end and the policy's own starts
    bool is_upset = false;       ///< a part has failed or recovered, or a source has moved
  };

  [[nodiscard]] virtual ClusterView cluster() const = 0;
  [[nodiscard]] virtual const WaitingLine& line() const = 0;
  [[nodiscard]] virtual const Yardstick& yardstick() const = 0;
  [[nodiscard]] virtual const News& news() const = 0;

  /// What the placement policy would do with a request if this much were free.
  virtual std::optional<Fit> suppose(const Waiting& job, const Ledger& room) = 0;
  /// The same for room that is really free. If the policy rejects the request, it leaves the line.
  virtual std::optional<Fit> offer(const Waiting& job, const Ledger& room) = 0;
  /// It has its room at once.
  virtual void start(const Waiting& job, Fit fit) = 0;

  [[nodiscard]] const Request& request_of(const Waiting& job) const { return cluster().deployments[job.id].request; }
  /// Returns whether it has left the line, started or rejected.
  bool try_start(const Waiting& job) {
    std::optional<Fit> fit = offer(job, cluster().ledger);
    if (fit) start(job, std::move(*fit));
    return has_left(job);
  }
  [[nodiscard]] bool has_left(const Waiting& job) const {
    return cluster().deployments[job.id].status != Status::waiting;
  }

protected:
  ~Queue() = default;
};

/// Decides when waiting requests start.
class QueuePolicy : public Policy {
public:
  using Kind = QueuePolicy;
  static constexpr const char* kind = "queue";

  /// False to reject a new request that does not fit at once.
  [[nodiscard]] virtual bool lets_wait() const { return true; }
  /// Whether a request may start while one before it waits.
  [[nodiscard]] virtual bool lets_pass() const { return true; }
  /// Called before all else.
  virtual void begin(const Planner& /*planner*/) {}
  /// Room has been taken (+1) or given back (-1).
  virtual void note(double /*now*/, const Holding& /*holding*/, int /*sign*/) {}
  /// Called once all that ends and arrives in an instant has, if some request waits or has just stopped waiting.
  virtual void schedule(Queue& queue) = 0;
  /// The resources that waiting requests count on. Reconfiguration leaves them alone.
  [[nodiscard]] virtual std::set<ResourceId> booked() const { return {}; }
  /// When to be asked again even if nothing changes before.
  [[nodiscard]] virtual double next_look() const { return infinity; }
};

}  // namespace kumosim
