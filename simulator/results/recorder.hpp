#pragma once

#include "core/progress.hpp"
#include "policy/scenario.hpp"
#include "results/metrics/invocation_stats.hpp"
#include "results/metrics/reservation_stats.hpp"
#include "results/output_settings.hpp"
#include "results/tables/time_series.hpp"
#include "results/tables/timeline.hpp"

namespace kumosim {

/// Passes a run's events to the statistics, and to the files that are written as it goes.
class Recorder final : public Observer {
public:
  /// With an empty folder nothing is written.
  Recorder(const Scenario& scenario, const OutputSettings& output, const fs::path& folder, bool shows_progress);

  [[nodiscard]] Wishes wishes() const override { return wishes_; }
  void reserved(double now, const Claims& claims, int sign) override { reservations.change(now, claims, sign); }
  void invocation_ended(const InvocationEvent& event) override;
  void task_ran(const TaskEvent& event) override { timeline_->add(event); }
  void sampled(double now, const Usage& usage) override { time_series_->add(now, usage); }
  void progressed(double now, std::size_t requests) override;
  void close(double end);

  InvocationStats invocations;
  ReservationStats reservations;

private:
  const Scenario& scenario_;
  Wishes wishes_;
  std::unique_ptr<CsvWriter> rows_;
  std::unique_ptr<Timeline> timeline_;
  std::unique_ptr<TimeSeries> time_series_;
  std::optional<Progress> progress_;
};

}  // namespace kumosim
