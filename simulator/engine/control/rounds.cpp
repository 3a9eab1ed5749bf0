#include "engine/control/rounds.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "core/limits.hpp"

namespace kumosim {

Rounds::Rounds(const Scenario& scenario, const Execution::Context& context, Cluster& cluster, Migrations& migrations,
               Outcome& outcome)
    : scenario_(scenario),
      triggers_(scenario.policies.triggers),
      agenda_(context.agenda),
      cluster_(cluster),
      migrations_(migrations),
      outcome_(outcome),
      lp_folder_(context.observer.wishes().lp_folder) {
  if (triggers_.period > 0) agenda_.at(triggers_.period, Call::to<&Rounds::tick>(this, 1));
}

void Rounds::tick(std::uint64_t number) {
  if (number > limits::timed_events)
    throw InputError({}, fmt::format("the run has more than the limit of {} timed rounds", limits::timed_events));
  trigger("time");
  agenda_.at(triggers_.period * static_cast<double>(number + 1), Call::to<&Rounds::tick>(this, number + 1));
}

void Rounds::after_request(bool is_last) {
  ++requests_;
  const bool has_trigger = triggers_.every > 0 || triggers_.period > 0 || triggers_.on_departure ||
                           triggers_.on_rejection || triggers_.on_failure;
  if (!has_trigger && is_last) run("last request");
  if (triggers_.every > 0 && requests_ > triggers_.after && (requests_ - triggers_.after) % triggers_.every == 0)
    run("count");
}

void Rounds::trigger(std::string_view cause) {
  if (!triggered_by_.empty() || requests_ < triggers_.after) return;
  triggered_by_ = cause;
  agenda_.at_end_of_instant(Call::to<&Rounds::run_triggered>(this));
}

void Rounds::run_triggered() { run(std::exchange(triggered_by_, {})); }

void Rounds::run(std::string_view trigger) {
  ReconfigurationPolicy& policy = *scenario_.policies.reconfiguration;
  if (!policy.wants_rounds() || agenda_.now() >= scenario_.settings.duration) return;
  const auto started = std::chrono::steady_clock::now();
  // What a waiting request has booked is neither taken nor left.
  const std::set<ResourceId> booked = scenario_.policies.queue->booked();
  const auto is_booked = [&](const Claim& claim) { return booked.contains(claim.resource); };
  std::optional<Ledger> unbooked;
  for (const ResourceId resource : booked) {
    if (!unbooked) unbooked = cluster_.ledger();
    unbooked->reserve({{resource, unbooked->free(resource)}});
  }
  const ClusterView view = cluster_.view().with(unbooked ? *unbooked : cluster_.ledger());
  std::vector<RequestId> targets;
  for (auto id = view.running.rbegin(); id != view.running.rend() && targets.size() < triggers_.window; ++id) {
    if (cluster_[*id].is_movable() && std::ranges::none_of(cluster_[*id].placement.claims, is_booked))
      targets.push_back(*id);
  }
  std::ranges::reverse(targets);
  const RoundSettings& settings = scenario_.policies.round;
  const std::size_t number = outcome_.rounds.size() + 1;
  Proposal proposal = policy.reconfigure(
      {targets, settings, lp_folder_.empty() ? lp_folder_ : lp_folder_ / fmt::format("round-{}.lp", number)}, view);
  for (const Move& move : proposal.moves) {
    if (move.request < view.deployments.size() && cluster_[move.request].is_movable()) continue;
    throw std::runtime_error(
        fmt::format("the reconfiguration policy moved request {}, which is not running", std::size_t{move.request}));
  }
  cluster_.verify(proposal.moves, ReconfigurationPolicy::kind);

  RoundRecord record{agenda_.now(), trigger, requests_, targets.size(), 0, 0, proposal.gap, false, 0};
  for (const Move& move : proposal.moves) {
    const Placement& before = cluster_[move.request].placement;
    const bool is_move = move.to.is_move_from(before, scenario_.platform);
    record.moves += is_move ? 1 : 0;
    record.gain += gain_of(before.metrics, move.to.metrics, settings.weights) - (is_move ? settings.move_cost : 0);
  }
  record.applied = record.gain > settings.threshold + 1e-12;
  record.wall_time = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  outcome_.rounds.push_back(record);
  if (record.applied) migrations_.submit(std::move(proposal.moves), "round", number);
}

}  // namespace kumosim
