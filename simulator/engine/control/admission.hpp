#pragma once

#include <deque>
#include <map>

#include "analysis/empty_platform.hpp"
#include "engine/control/rounds.hpp"

namespace kumosim {

/// Lets requests arrive, wait, start and leave. A request counts as placed only when it starts.
class Admission final : private Cluster::Listener {
public:
  Admission(const ControlContext& context, const EmptyPlatform& empty, Migrations& migrations, Rounds& rounds);

  [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }
  [[nodiscard]] std::size_t arrived() const { return arrived_; }
  /// When the window closes, rejects those that still wait.
  void close();
  /// When the run ends, takes those that are down as lost.
  void give_up();

private:
  /// A request for which others are being moved.
  struct Newcomer {
    Placement placement;
    Place source;
  };

  void room_freed() override;
  void all_ended(RequestId id) override;

  void plan_arrival();
  void arrive();
  void consider(RequestId id);
  void find_place(RequestId id, bool may_move);
  enum class Answer : std::uint8_t { taken, wait, rejected };
  Answer ask_policy(RequestId id, bool may_move);
  void wait(RequestId id);
  void start(RequestId id, Placement placement);
  void reject(RequestId id, Rejection rejection);
  void end_load(RequestId id);
  void depart(RequestId id);
  void look_after_change();
  void start_newcomers();
  void look_at_queue(bool changed);

  ControlContext context_;
  Cluster& cluster_;
  const EmptyPlatform& empty_;
  Migrations& migrations_;
  Rounds& rounds_;
  std::deque<Waiting> waiting_;  // in order of arrival
  std::map<RequestId, Newcomer> newcomers_;
  std::size_t arrived_ = 0;
  Agenda::Handle look_;
  Agenda::Handle asked_look_;
  double asked_look_time_ = infinity;
};

}  // namespace kumosim
