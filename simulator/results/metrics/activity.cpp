#include "results/summary.hpp"

namespace kumosim {

void add_activity(const Finished& run, Summary& summary) {
  const Outcome& outcome = run.outcome;
  const double warm_up = run.scenario.settings.warm_up;
  const std::vector<Request>& requests = run.scenario.workload.requests;
  double last = std::max(run.recorded.invocations.last_end(), requests.empty() ? 0 : requests.back().arrival);
  for (std::size_t id = 0; id < requests.size(); ++id) {
    if (outcome.deployments[id].status == Status::departed) last = std::max(last, outcome.requests[id].ended_at);
  }
  const double makespan = requests.empty() ? 0 : std::max(0.0, last - std::max(warm_up, requests.front().arrival));
  const double busiest = outcome.usage.device_busy.empty() ? 0 : std::ranges::max(outcome.usage.device_busy);
  summary.add("makespan_s", makespan);
  summary.add("compute_time_s", busiest);
  summary.add("other_time_s", std::max(0.0, makespan - busiest));
  summary.add("simulated_time_s", run.span());
  summary.add("throughput_per_s", mean_of(summary["completed_invocations"], makespan));
  summary.add("retries", outcome.retries);
  summary.add("fallbacks", outcome.fallbacks);
  summary.add("failures",
              static_cast<double>(std::ranges::count_if(
                  outcome.failures, [&](const FailureRecord& failure) { return failure.time >= warm_up; })));

  double rounds = 0;
  double unproven = 0;
  double gap = 0;
  for (const RoundRecord& round : outcome.rounds) {
    if (round.time < warm_up) continue;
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
    if (move.decided_at < warm_up) continue;
    (move.finished_at == infinity ? called_off : migrations) +=
        move.finished_at == infinity || move.migrates_state ? 1 : 0;
    downtime += move.downtime;
  }
  summary.add("migrations", migrations);
  summary.add("moves_called_off", called_off);
  summary.add("migration_downtime_s", downtime);
}

}  // namespace kumosim
