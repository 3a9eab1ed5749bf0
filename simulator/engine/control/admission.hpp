#pragma once

#include "analysis/empty_platform.hpp"
#include "engine/control/rounds.hpp"

namespace kumosim {

/// Lets requests arrive, wait, start and leave.
class Admission {
public:
  struct Hooks {
    std::function<void()> room_freed;
    std::function<void(RequestId)> fell_back;
  };

  Admission(const Scenario& scenario, Agenda& agenda, Cluster& cluster, Migrations& migrations, Rounds& rounds,
            Hooks hooks, Outcome& outcome);

  /// Looks at the queue at the end of this instant.
  void room_freed();
  void leave_soon(RequestId id);
  [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }
  [[nodiscard]] std::size_t arrived() const { return next_; }
  /// Rejects those that still wait when the run ends.
  void close();

private:
  void plan_arrival();
  void arrival_due();
  void arrive();
  void consider(RequestId id);
  bool try_now(RequestId id, bool& may_wait);
  void admit(RequestId id, const Placement& placement);
  void start(Move start);
  void reject(RequestId id, const Planner& planner, const Ledger& ledger);
  void depart(std::uint64_t id);
  void look_at_queue(bool changed);
  void look_after_change();
  void look_when_asked();

  const Scenario& scenario_;
  Agenda& agenda_;
  Cluster& cluster_;
  Migrations& migrations_;
  Rounds& rounds_;
  Hooks hooks_;
  Outcome& outcome_;
  EmptyPlatform empty_;
  std::deque<Waiting> waiting_;
  std::size_t next_ = 0;
  bool look_planned_ = false;
  double asked_look_ = infinity;
};

}  // namespace kumosim
