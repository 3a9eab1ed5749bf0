#include "engine/control/rounds.hpp"

#include <fmt/format.h>

#include <chrono>

#include "core/limits.hpp"
#include "engine/control/verification.hpp"

namespace kumosim {

Rounds::Rounds(const ControlContext& context, Migrations& migrations, std::filesystem::path lp_folder)
    : context_(context),
      triggers_(context.scenario.policies.triggers),
      migrations_(migrations),
      lp_folder_(std::move(lp_folder)) {
  context.cluster.add_listener(*this);
  if (triggers_.period > 0)
    context.agenda.in_background(triggers_.period, Phase::arrivals, Call::to<&Rounds::tick>(this));
}

void Rounds::tick() {
  if (context_.window == Window::over) return;
  ++ticks_;
  if (ticks_ > limits::timed_events)
    throw InputError({}, fmt::format("the run has more than the limit of {} timed rounds", limits::timed_events));
  trigger("time");
  const double next = triggers_.period * static_cast<double>(ticks_ + 1);
  context_.agenda.in_background(next, Phase::arrivals, Call::to<&Rounds::tick>(this));
}

void Rounds::rejected() {
  if (triggers_.on_rejection) trigger("rejection");
}

void Rounds::left() {
  if (triggers_.on_departure) trigger("departure");
}

void Rounds::parts_failed() {
  if (triggers_.on_failure) trigger("failure");
}

bool Rounds::follows(std::size_t requests) const {
  if (!context_.scenario.policies.reconfiguration->wants_rounds()) return false;
  if (triggers_.every > 0) return requests > triggers_.after && (requests - triggers_.after) % triggers_.every == 0;
  const bool has_trigger =
      triggers_.period > 0 || triggers_.on_departure || triggers_.on_rejection || triggers_.on_failure;
  return !has_trigger && requests == context_.scenario.workload.requests.size();
}

void Rounds::after_requests(std::size_t requests) {
  requests_ = requests;
  if (follows(requests)) run(triggers_.every > 0 ? "count" : "last request");
}

/// One round follows in this instant, however often it is asked for.
void Rounds::trigger(std::string_view cause) {
  if (context_.agenda.is_pending(triggered_) || requests_ < triggers_.after) return;
  triggered_by_ = cause;
  triggered_ = context_.agenda.soon(Phase::rounds, Call::to<&Rounds::run_triggered>(this));
}

std::vector<RequestId> Rounds::find_targets(const std::set<ResourceId>& booked) const {
  const std::list<RequestId>& running = context_.cluster.view().running;
  const auto is_booked = [&](const Claim& claim) { return booked.contains(claim.resource); };
  std::vector<RequestId> targets;
  for (auto id = running.rbegin(); id != running.rend() && targets.size() < triggers_.window; ++id) {
    const Deployment& deployment = context_.cluster[*id];
    if (deployment.is_movable() && std::ranges::none_of(deployment.placement.claims, is_booked)) targets.push_back(*id);
  }
  std::ranges::reverse(targets);
  return targets;
}

void Rounds::run(std::string_view trigger) {
  const Policies& policies = context_.scenario.policies;
  const Cluster& cluster = context_.cluster;
  if (!policies.reconfiguration->wants_rounds() || context_.window == Window::over) return;
  const auto started = std::chrono::steady_clock::now();
  // What a waiting request has booked is neither taken nor left.
  const std::set<ResourceId> booked = policies.queue->booked();
  const bool hides_bookings = !booked.empty() && !policies.reconfiguration->minds_bookings();
  std::optional<Ledger> unbooked;
  if (hides_bookings) unbooked = without(cluster.ledger(), booked);
  const ClusterView view = cluster.view().with(unbooked ? *unbooked : cluster.ledger());
  const std::vector<RequestId> targets = find_targets(hides_bookings ? booked : std::set<ResourceId>());
  for (const RequestId id : targets) {
    if (view.shares_a_part(id, cluster[id].placement)) context_.cluster.apply(change::Reassess{id});
  }
  const std::size_t number = context_.outcome.rounds.size() + 1;
  const std::filesystem::path lp_file =
      lp_folder_.empty() ? lp_folder_ : lp_folder_ / fmt::format("round-{}.lp", number);
  Proposal proposal = policies.reconfiguration->reconfigure({targets, policies.round, lp_file, booked}, view);
  verify_running(proposal.moves, view, ReconfigurationPolicy::kind);
  verify(proposal.moves, cluster.view(), ReconfigurationPolicy::kind);
  assess_together(proposal.moves, cluster.view());

  RoundRecord& record = context_.outcome.rounds.emplace_back();
  record.time = context_.agenda.now();
  record.in_window = context_.window == Window::open;
  record.trigger = trigger;
  record.requests = requests_;
  record.targets = targets.size();
  record.gap = proposal.gap;
  for (const Move& move : proposal.moves) {
    const Placement& before = cluster[move.request].placement;
    const bool is_move = move.to.is_move_from(before, context_.scenario.platform);
    const double cost = is_move ? policies.round.move_cost : 0;
    record.moves += is_move ? 1 : 0;
    record.gain += gain_of(before.metrics, move.to.metrics, policies.round.weights) - cost;
  }
  record.gain = proposal.gain.value_or(record.gain);
  record.applied = record.gain > policies.round.threshold + 1e-12;
  record.wall_time = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  if (record.applied) migrations_.submit(std::move(proposal.moves), "round", number);
}

}  // namespace kumosim
