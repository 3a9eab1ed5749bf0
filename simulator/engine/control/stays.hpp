#pragma once

#include "engine/control/jobs.hpp"
#include "engine/control/migrations.hpp"

namespace kumosim {

/// Starts requests, and ends their stays: in time, or early, to wait again or to be lost. It keeps their outcomes.
class Stays final : private Cluster::Listener, private Jobs::Listener {
public:
  using Cause = InterruptionRecord::Cause;

  Stays(const ControlContext& context, Migrations& migrations, DeviceModel& devices, Observer& observer);

  void start(RequestId id, ApplicationId application, Placement placement);
  void interrupt(RequestId id, Cause cause, bool is_final);
  /// For a request that waits. It is rejected, or lost if it has run before.
  void turn_away(RequestId id, Rejection rejection);
  [[nodiscard]] bool has_stalled_job() const { return jobs_.is_any_standing_still(); }
  /// When the run ends, takes those that are down as lost.
  void give_up();

private:
  void all_ended(RequestId id) override;
  void job_finished(RequestId id) override { depart(id); }
  void job_stopped(RequestId id, Cause cause) override;
  void plan_end(const Request& request);
  void end_wait(RequestId id);
  void end_load(RequestId id);
  void depart(RequestId id);
  void kill(RequestId id);
  void leave(RequestId id, bool is_lost);

  ControlContext context_;
  Cluster& cluster_;
  Migrations& migrations_;
  Jobs jobs_;
  std::unordered_map<std::size_t, double> requeued_at_;           // by request, while it waits again
  std::unordered_map<std::size_t, Agenda::Handle> planned_ends_;  // of leases that may be lost before
};

}  // namespace kumosim
