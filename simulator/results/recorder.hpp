#pragma once

#include "core/progress.hpp"
#include "engine/outcome.hpp"
#include "policy/scenario.hpp"
#include "results/metrics/accounts.hpp"
#include "results/metrics/invocation_stats.hpp"
#include "results/metrics/reservation_stats.hpp"
#include "results/output_settings.hpp"
#include "results/tables/allocation.hpp"
#include "results/tables/time_series.hpp"
#include "results/tables/timeline.hpp"

namespace kumosim {

/// Passes a run's events to the statistics, and to the files that are written as it goes.
class Recorder final : public Observer {
public:
  /// With an empty folder nothing is written.
  Recorder(const Scenario& scenario, const OutputSettings& output, const fs::path& folder, bool shows_progress);

  [[nodiscard]] Wishes wishes() const override { return wishes_; }
  void window_opened(double now) override;
  void window_closed(double now) override;
  void deployment_changing(double now, const Deployment& deployment) override {
    accounts.before_change(now, deployment);
    if (allocation_) allocation_->count(deployment, -1);
  }
  void deployment_changed(double now, const Deployment& deployment) override {
    accounts.after_change(now, deployment);
    if (allocation_) allocation_->count(deployment, +1);
  }
  void requests_admitted(double now, std::size_t requests) override {
    if (allocation_) allocation_->add_rows(now, requests);
  }
  void reserved(double now, const Claims& claims, Holder /*holder*/, int sign) override {
    reservations.change(now, claims, sign);
  }
  void run_began(const RunEvent& event) override { accounts.count_run(event, +1); }
  void run_stopped(const RunEvent& event) override { accounts.count_run(event, -1); }
  void invocation_ended(const InvocationEvent& event) override;
  void task_ran(const TaskEvent& event) override { timeline_->add(event); }
  void sampled(double now, const Usage& usage) override { time_series_->add(now, usage); }
  void progressed(double now, std::size_t requests) override;
  void close(const Outcome& outcome);

  InvocationStats invocations;
  ReservationStats reservations;
  Accounts accounts;

private:
  const Scenario& scenario_;
  Wishes wishes_;
  std::unique_ptr<CsvWriter> rows_;
  std::unique_ptr<Timeline> timeline_;
  std::unique_ptr<AllocationTable> allocation_;
  std::unique_ptr<TimeSeries> time_series_;
  std::optional<Progress> progress_;
};

}  // namespace kumosim
