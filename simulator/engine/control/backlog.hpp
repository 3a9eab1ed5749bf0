#pragma once

#include "engine/control/stays.hpp"
#include "policy/queueing/preemption.hpp"

namespace kumosim {

/// The requests that wait. Whenever something changes for them, it lets the first pre-empt, and then has the queue
/// policy start whom it will.
class Backlog final : private Queue, private Cluster::Listener {
public:
  Backlog(const ControlContext& context, Stays& stays);

  [[nodiscard]] std::size_t size() const { return line_.size() + joining_.size(); }
  /// Sorts requests as the queue would.
  void put_in_order(std::vector<RequestId>& ids);
  /// They are in the line from the next look on.
  void add(RequestId id) { joining_.push_back(id); }
  void look();
  /// For a request that is not in the line. Returns whether it has started in the room of others.
  bool preempt_for(RequestId id) { return preempt(waiting(id)); }
  /// When the window closes, turns away those that still wait.
  void close();

private:
  [[nodiscard]] ClusterView cluster() const override { return cluster_.view(); }
  [[nodiscard]] const WaitingLine& line() const override { return line_; }
  [[nodiscard]] const Yardstick& yardstick() const override { return *yardstick_; }
  [[nodiscard]] const News& news() const override { return news_; }
  std::optional<Fit> suppose(const Waiting& job, const Ledger& room) override { return ask(job, room).fit; }
  std::optional<Fit> offer(const Waiting& job, const Ledger& room) override;
  void start(const Waiting& job, Fit fit) override;

  void changed(const Deployment& deployment) override;
  void holding_changed(const Holding& holding, int sign) override;
  void requeued(RequestId id) override;
  void room_freed() override;
  void source_moved() override { news_.is_upset = true; }

  struct Answer {
    std::optional<Fit> fit;
    bool is_rejected = false;
  };
  [[nodiscard]] Answer ask(const Waiting& job, const Ledger& room) const;
  Waiting waiting(RequestId id);
  void rank_users();
  void take_in();
  void start_verified(RequestId id, Fit fit, std::string_view policy);
  bool preempt(const Waiting& job);
  bool preempt_for_the_first();
  void plan_look();

  ControlContext context_;
  Cluster& cluster_;
  const Policies& policies_;
  Stays& stays_;
  std::unique_ptr<Yardstick> yardstick_;  // null until some request waits
  Preemption preemption_;
  double top_speed_ = 0;
  WaitingLine line_;
  std::vector<RequestId> joining_;
  std::unordered_map<std::size_t, Waiting> rejoined_;  // by request: those in the line that have run before
  News news_;
  std::size_t health_version_ = 0;
  Agenda::Handle look_;
  Agenda::Handle asked_look_;
  double asked_look_time_ = infinity;
};

}  // namespace kumosim
