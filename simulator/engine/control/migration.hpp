#pragma once

#include <list>
#include <optional>

#include "engine/control/context.hpp"
#include "engine/control/state_copies.hpp"

namespace kumosim {

/// One replica on its way. Its target is promised from the start. Each leg takes room that is really free, copies the
/// state while the new devices load, pauses, and switches over.
class Migration {
public:
  /// `leg_ended` is told whether the leg has arrived or has found no way to copy the state. It may destroy this.
  Migration(const ControlContext& context, NetworkModel& network, RequestId request, std::size_t replica, Replica to,
            Completion<Migration&, bool> leg_ended);
  Migration(const Migration&) = delete;
  Migration& operator=(const Migration&) = delete;

  [[nodiscard]] RequestId request() const { return request_; }
  [[nodiscard]] std::size_t replica() const { return replica_; }
  [[nodiscard]] bool is_waiting() const { return stage_ == Stage::waiting; }
  [[nodiscard]] bool has_arrived() const { return stage_ == Stage::arrived; }
  [[nodiscard]] bool may_detour() const { return has_state() && !has_detoured_; }
  [[nodiscard]] bool has_state() const { return !state_to(to_).empty(); }
  [[nodiscard]] double downtime() const { return downtime_; }
  /// What it must still take to reach its target.
  [[nodiscard]] Claims needs() const { return needs(to_); }
  [[nodiscard]] const Claims& promised() const { return context_.cluster.claims_of(promise_); }
  /// What it holds now and will have given back when it has arrived.
  [[nodiscard]] std::vector<Claim> will_free() const;
  /// Whether a failure has hit either end, or the state on its way.
  [[nodiscard]] bool is_hit(const Health& health) const;

  /// Call when its needs are really free.
  void begin();
  /// Goes first to room that is free now.
  void begin_detour(Replica spare);
  /// Gives up its room and stands still until it has arrived.
  void evict();
  /// Gives back all that it has taken, and leaves the replica where it is.
  void call_off();

private:
  enum class Stage : std::uint8_t { waiting, copying, switching, arrived };
  struct Copying {
    Migration& migration;
    Transfer* transfer = nullptr;

    void ended(TransferEnd end) { migration.copied(*this, end); }
  };

  [[nodiscard]] const Replica& current() const { return context_.cluster[request_].placement.replicas[replica_]; }
  [[nodiscard]] const Replica& next_stop() const { return detour_ ? *detour_ : to_; }
  [[nodiscard]] Claims needs(const Replica& target) const;
  [[nodiscard]] std::vector<StateCopy> state_to(const Replica& target) const;
  void release(change::HoldId& hold);
  void renew_promise();
  void begin_leg();
  void copied(const Copying& copying, TransferEnd end);
  void pause_if_ready();
  void stand_still(double until);
  void switch_over();
  void find_no_way() { leg_ended_(*this, false); }

  ControlContext context_;
  NetworkModel& network_;
  RequestId request_;
  std::size_t replica_;
  Replica to_;
  Completion<Migration&, bool> leg_ended_;
  std::optional<Replica> detour_;
  bool has_detoured_ = false;
  Stage stage_ = Stage::waiting;
  change::HoldId promise_;
  change::HoldId taken_;
  std::list<Copying> copies_;
  Agenda::Handle timer_;
  double stopped_at_ = infinity;
  double downtime_ = 0;
};

}  // namespace kumosim
