#include <cmath>

#include "results/summary.hpp"

namespace kumosim {
namespace {

struct Mean {
  double sum = 0;
  double count = 0;

  void add(double value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double value() const { return mean_of(sum, count); }
};

struct Totals {
  Mean initial_satisfaction, satisfaction, initial_time, initial_price, price, wait, slowdown, bounded_slowdown, score;
  Mean final_time;
  Sketch predicted;
  bool is_of_user = false;  // there can be thousands, so they have no percentiles
  double waiting = 0, lost = 0, departed = 0, longest_wait = 0, bill = 0, up = 0, down = 0, outside = 0;
  double moved = 0, device_changes = 0, against = 0, estimates = 0, overloaded = 0, cut_short = 0;
  double requeued = 0, preempted = 0, killed = 0, lost_work = 0;
  InvocationTotals invocations;

  void add_request(const Finished& run, std::size_t id) {
    constexpr double shortest_job = 10;  // the usual bound, without which very short jobs rule the mean
    const RequestOutcome& outcome = run.outcome.requests[id];
    const Deployment& deployment = run.outcome.deployments[id];
    const Accounts::Totals& account = run.recorded.accounts.of(id);
    bill += account.bill;
    up += account.time_up;
    down += account.time_down;
    outside += account.time_outside_limits;
    if (!run.counts(id)) return;
    const Metrics& last = deployment.placement.metrics;
    cut_short += outcome.is_cut_short ? 1 : 0;
    initial_satisfaction.add(run.satisfaction(id, outcome.initial));
    satisfaction.add(run.satisfaction(id, last));
    const bool still_waits = !run.was_placed(id) && outcome.rejection().cause == still_waiting;
    if (!run.was_placed(id) && !still_waits) return;
    const double waited = outcome.waited;
    wait.add(waited);
    longest_wait = std::max(longest_wait, waited);
    if (still_waits) {
      ++waiting;
      return;
    }
    initial_time.add(outcome.initial.response_time);
    estimates += outcome.initial.is_estimate ? 1 : 0;
    overloaded += outcome.initial.overload > 0 ? 1 : 0;
    initial_price.add(outcome.initial.price);
    final_time.add(last.response_time);
    if (!is_of_user) predicted.add(last.response_time);
    price.add(last.price);
    lost += deployment.status == Status::lost ? 1 : 0;
    if (deployment.status != Status::departed) return;
    ++departed;
    const Request& request = deployment.request;
    const double waited_again = std::max(0.0, waited - (outcome.placed_at - request.arrival));
    const double ran = outcome.ended_at - outcome.placed_at - waited_again;
    const double needed = request.is_job ? request.run_time() / pace_of(run.platform(), deployment.placement) : ran;
    if (needed > 0) slowdown.add((waited + ran) / needed);
    bounded_slowdown.add(std::max(1.0, (waited + ran) / std::max(needed, shortest_job)));
  }

  void add_move(const Finished& run, const MoveRecord& move) {
    if (move.finished_at == infinity || !move.in_window) return;
    if (move.device_only) {
      ++device_changes;
      return;
    }
    ++moved;
    if (std::isfinite(score_of(move))) score.add(score_of(move));
    against += run.is_against_objective(move) ? 1 : 0;
  }

  void add_interruption(const InterruptionRecord& interruption) {
    if (!interruption.in_window) return;
    requeued += interruption.is_final ? 0 : 1;
    preempted += interruption.cause == InterruptionRecord::Cause::preempted ? 1 : 0;
    killed += interruption.cause == InterruptionRecord::Cause::overrun ? 1 : 0;
    lost_work += interruption.lost_work;
  }

  [[nodiscard]] Summary summary() const {
    Summary s;
    s.add("requests", satisfaction.count);
    s.add("placed", price.count);
    s.add("rejected", satisfaction.count - price.count);
    s.add("still_waiting", waiting);
    s.add("departed", departed);
    s.add("lost", lost);
    s.add("mean_initial_response_time_s", initial_time.value());
    s.add("mean_initial_price_per_month", initial_price.value());
    s.add("mean_initial_satisfaction", initial_satisfaction.value());
    s.add("mean_final_response_time_s", final_time.value());
    for (const int percent : {50, 95, 99})
      s.add("p" + std::to_string(percent) + "_final_response_time_s", predicted.quantile(percent / 100.0));
    s.add("mean_final_price_per_month", price.value());
    s.add("mean_satisfaction", satisfaction.value());
    s.add("moved", moved);
    s.add("device_changes", device_changes);
    s.add("moves_against_objective", against);
    s.add("mean_moved_score", score.value());
    s.add("satisfaction_gain", 2 * score.count - score.sum);
    s.add("mean_wait_s", wait.value());
    s.add("max_wait_s", wait.count > 0 ? longest_wait : undefined);
    s.add("mean_slowdown", slowdown.value());
    s.add("mean_bounded_slowdown", bounded_slowdown.value());
    s.add("requeued", requeued);
    s.add("preempted", preempted);
    s.add("killed", killed);
    s.add("lost_work_s", lost_work);
    s.add("total_bill", bill);
    s.add("availability", mean_of(up, up + down));
    s.add("time_outside_limits_s", outside);
    s.add("estimated_predictions", estimates);
    s.add("overloaded_placements", overloaded);
    s.add("unproven_placements", cut_short);
    if (!is_of_user) add_invocations(s);
    return s;
  }

  void add_invocations(Summary& s) const {
    const double completed = invocations.ended[0];
    const double unfinished = invocations.ended[static_cast<std::size_t>(Failure::unfinished)];
    s.add("invocations", invocations.count());
    s.add("completed_invocations", completed);
    s.add("failed_invocations", invocations.count() - completed - unfinished);
    s.add("unfinished_invocations", unfinished);
    for (std::size_t i = 1; i <= failure_causes; ++i)
      s.add("failed_" + std::string(failure_names[i]), invocations.ended[i]);
    s.add("mean_response_time_s", invocations.response_times.mean());
    for (const int percent : {50, 95, 99})
      s.add("p" + std::to_string(percent) + "_response_time_s", invocations.response_times.quantile(percent / 100.0));
    s.add("max_response_time_s", invocations.response_times.max());
    s.add("mean_predicted_response_time_s", mean_of(invocations.predicted, completed));
    s.add("mean_queue_time_s", mean_of(invocations.queued, completed));
    s.add("limit_violations", invocations.over_limit);
  }
};

}  // namespace

std::vector<Group> summarise_groups(const Finished& run) {
  const Workload& workload = run.scenario.workload;
  const std::size_t first_tier = 1 + workload.declared;
  std::vector<Totals> totals(first_tier + run.platform().tier_sites.size());
  std::vector<Totals> by_user(workload.users.size() > 1 ? workload.users.size() : 0);
  for (Totals& of_user : by_user) of_user.is_of_user = true;
  const auto each = [&](ApplicationId application, TierId tier, auto add) {
    add(totals[0]);
    add(totals[1 + application]);
    if (tier.valid()) add(totals[first_tier + tier]);
  };
  const auto each_of_request = [&](std::size_t id, SiteId site, auto add) {
    each(run.application(id).family, site.valid() ? run.platform().sites[site].tier : TierId(), add);
    if (!by_user.empty()) add(by_user[workload.handling_of(workload.requests[id]).user]);
  };
  for (std::size_t id = 0; id < workload.requests.size(); ++id)
    each_of_request(id, run.site(id), [&](Totals& group) { group.add_request(run, id); });
  for (const MoveRecord& move : run.outcome.moves)
    each_of_request(move.request, run.platform().devices[move.to].site,
                    [&](Totals& group) { group.add_move(run, move); });
  for (const InterruptionRecord& stop : run.outcome.interruptions)
    each_of_request(stop.request, run.site(stop.request), [&](Totals& group) { group.add_interruption(stop); });
  for (const auto& entry : run.recorded.invocations.groups())
    each(entry.first.first, entry.first.second, [&](Totals& group) { group.invocations.merge(entry.second); });

  std::vector<Group> groups{{"all", "all", totals[0].summary()}};
  for (std::size_t id = 0; id < workload.declared; ++id)
    groups.push_back({"application", workload.applications[id].name.text, totals[1 + id].summary()});
  for (std::size_t id = 0; id < run.platform().tier_sites.size(); ++id) {
    const Tier& tier = run.platform().spec->tiers[id];
    if (!tier.nodes.empty()) groups.push_back({"tier", tier.name.text, totals[first_tier + id].summary()});
  }
  for (std::size_t id = 0; id < by_user.size(); ++id) {
    const bool is_nobody = workload.users[id].empty() && by_user[id].satisfaction.count == 0;
    if (!is_nobody) groups.push_back({"user", workload.users[id], by_user[id].summary()});
  }
  return groups;
}

}  // namespace kumosim
