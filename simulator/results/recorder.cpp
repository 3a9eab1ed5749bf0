#include "results/recorder.hpp"

#include <fmt/format.h>

namespace kumosim {

Recorder::Recorder(const Scenario& scenario, const OutputSettings& output, const fs::path& folder, bool shows_progress)
    : invocations(scenario.workload.requests.size()),
      reservations(scenario.platform),
      accounts(scenario),
      scenario_(scenario) {
  if (shows_progress) progress_.emplace("running");
  if (folder.empty()) return;
  wishes_ = {output.tasks, false, output.sample_every, output.lp ? folder : fs::path()};
  if (output.tasks) timeline_ = std::make_unique<Timeline>(scenario.platform, folder);
  if (output.sample_every > 0) time_series_ = std::make_unique<TimeSeries>(scenario.platform, folder);
  if (output.allocation) allocation_ = std::make_unique<AllocationTable>(scenario.platform, scenario.workload, folder);
  if (!output.invocations) return;
  rows_ = std::make_unique<CsvWriter>(
      folder / "invocations.csv",
      std::vector<std::string>{"request", "invocation", "application", "site", "replica", "arrival_s", "start_s",
                               "end_s", "response_time_s", "predicted_response_time_s", "failure"});
}

void Recorder::window_opened(double now) {
  invocations.set_window(Window::open);
  reservations.open(now);
}

void Recorder::window_closed(double now) {
  invocations.set_window(Window::over);
  reservations.close(now);
}

void Recorder::invocation_ended(const InvocationEvent& event) {
  invocations.add(event);
  if (!rows_) return;
  rows_->row(std::size_t{event.request}, event.number, scenario_.workload.applications[event.application].name.text,
             name_of(scenario_.platform, event.site), std::size_t{event.replica}, event.arrived, event.started,
             event.failure == Failure::unfinished ? undefined : event.ended,
             event.failure == Failure::none ? event.ended - event.arrived : undefined,
             event.failure == Failure::none ? event.predicted : undefined,
             failure_names.at(static_cast<std::size_t>(event.failure)));
}

void Recorder::progressed(double now, std::size_t requests) {
  if (!progress_ || !progress_->is_due()) return;
  const std::size_t total = scenario_.workload.requests.size();
  const double by_requests = requests < total ? static_cast<double>(requests) / static_cast<double>(total) : 0;
  progress_->update(
      now > 0 && scenario_.settings.duration != infinity ? now / scenario_.settings.duration : by_requests,
      fmt::format("{} of {} requests, {} simulated", requests, total, format_quantity(now, Unit::time)));
}

void Recorder::close(const Outcome& outcome) {
  progress_.reset();
  invocations.settle();
  accounts.close(outcome.window_end, outcome.deployments);
  if (rows_) rows_->close();
  if (timeline_) timeline_->close();
  if (allocation_) allocation_->close();
  if (time_series_) time_series_->close();
}

}  // namespace kumosim
