#pragma once

#include <map>

#include "analysis/empty_platform.hpp"
#include "engine/control/backlog.hpp"
#include "engine/control/rounds.hpp"

namespace kumosim {

/// Lets requests arrive, and starts, queues or rejects them. A request counts as placed only when it starts.
class Admission final : private Cluster::Listener {
public:
  Admission(const ControlContext& context, const EmptyPlatform& empty, Migrations& migrations, Rounds& rounds,
            Stays& stays, Backlog& backlog, Observer& observer);

  [[nodiscard]] std::size_t arrived() const { return arrived_; }
  /// When the window closes, rejects those for which room is still being made.
  void close();

private:
  /// A request for which others are being moved.
  struct Newcomer {
    Placement placement;
    Place source;
  };

  void room_freed() override;

  void plan_arrival();
  void arrive();
  /// Returns whether it could run on an empty platform.
  bool consider(RequestId id);
  void find_places(std::vector<RequestId> ids, bool may_move);
  /// Returns false if it is left to wait.
  bool find_place(RequestId id, bool may_move);
  enum class Answer : std::uint8_t { taken, wait, rejected };
  Answer ask_policy(RequestId id, bool may_move);
  void start_newcomers();

  ControlContext context_;
  Cluster& cluster_;
  const EmptyPlatform& empty_;
  Migrations& migrations_;
  Rounds& rounds_;
  Stays& stays_;
  Backlog& backlog_;
  Observer& observer_;
  std::vector<RequestId> arriving_;  // in this instant, to join a queue together
  std::map<RequestId, Newcomer> newcomers_;
  std::size_t arrived_ = 0;
  Agenda::Handle starting_;
};

}  // namespace kumosim
