#include "results/summary.hpp"

namespace kumosim {
namespace {

/// The last completion, departure or kill; without any, the last failure or arrival.
double last_activity(const Finished& run) {
  double last = run.recorded.invocations.last_completion();
  for (std::size_t id = 0; id < run.outcome.requests.size(); ++id) {
    if (run.outcome.deployments[id].status == Status::departed)
      last = std::max(last, run.outcome.requests[id].ended_at);
  }
  for (const InterruptionRecord& interruption : run.outcome.interruptions) {
    if (interruption.is_final) last = std::max(last, interruption.time);
  }
  if (last >= 0) return last;
  return std::max(run.recorded.invocations.last_failure(), run.scenario.workload.requests.back().arrival);
}

}  // namespace

void add_activity(const Finished& run, Summary& summary) {
  const Outcome& outcome = run.outcome;
  const SimulationSettings& settings = run.scenario.settings;
  const std::vector<Request>& requests = run.scenario.workload.requests;
  const double first = requests.empty() ? 0 : std::max(settings.warm_up, requests.front().arrival);
  const double last = requests.empty() ? 0 : std::max(first, last_activity(run));
  const double busiest = outcome.usage.device_busy.empty() ? 0 : std::ranges::max(outcome.usage.device_busy);
  const auto completed = static_cast<double>(run.recorded.invocations.completed_in_window());
  summary.add("makespan_s", last - first);
  summary.add("compute_time_s", busiest);
  const double computed_until = first + busiest;
  const double last_in_window = std::min(last, outcome.window_end);
  summary.add("other_time_s", is_before(computed_until, last_in_window) ? last_in_window - computed_until : 0);
  summary.add("simulated_time_s", run.span());
  summary.add("throughput_per_s", mean_of(completed, settings.duration != infinity ? run.span() : last - first));
  double retries = 0;
  for (const auto& [group, totals] : run.recorded.invocations.groups()) retries += totals.retries;
  summary.add("retries", retries);
  summary.add("fallbacks", outcome.fallbacks);
  summary.add("failures", static_cast<double>(std::ranges::count_if(outcome.failures, &FailureRecord::in_window)));

  double rounds = 0;
  double unproven = 0;
  double gap = 0;
  for (const RoundRecord& round : outcome.rounds) {
    if (!round.in_window) continue;
    ++rounds;
    unproven += round.gap == 0.0 ? 0 : 1;
    gap += round.gap.value_or(undefined);
  }
  summary.add("rounds", rounds);
  summary.add("unproven_rounds", unproven);
  summary.add("total_gap", gap);

  double migrations = 0;
  double called_off = 0;
  double downtime = 0;
  for (const MoveRecord& move : outcome.moves) {
    if (!move.in_window) continue;
    const bool is_called_off = move.finished_at == infinity;
    called_off += is_called_off ? 1 : 0;
    migrations += !is_called_off && move.migrates_state ? 1 : 0;
    downtime += move.downtime;
  }
  summary.add("migrations", migrations);
  summary.add("moves_called_off", called_off);
  summary.add("migration_downtime_s", downtime);
}

}  // namespace kumosim
