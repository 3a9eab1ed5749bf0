#include "engine/control/admission.hpp"

#include <cmath>

#include "analysis/rejection.hpp"
#include "engine/control/verification.hpp"
#include "model/step_times.hpp"
#include "policy/rearranging/terms.hpp"

namespace kumosim {
namespace {

/// How long a request that leaves when its invocations are done is expected to stay.
double estimate_until_done(const Platform& platform, const Application& application, double response_time) {
  const InvocationPlan& plan = application.load.invocations;
  if (plan.count == unlimited) return plan.start + plan.duration + response_time;
  double loading = 0;
  for (const DeviceType* type : platform.device_types) loading = std::max(loading, type->clear_time + type->load_time);
  const auto count = static_cast<double>(plan.count);
  const std::size_t workers = application.serving.workers * application.serving.replicas;
  const auto side_by_side = static_cast<double>(std::min(workers, plan.clients > 0 ? plan.clients : unlimited));
  const double for_the_work = std::ceil(count / side_by_side) * response_time;
  const double for_the_arrivals = count * plan.gap.mean() + response_time;
  return loading + plan.start + std::max(for_the_work, for_the_arrivals);
}

}  // namespace

Admission::Admission(const ControlContext& context, const EmptyPlatform& empty, Migrations& migrations, Rounds& rounds)
    : context_(context), cluster_(context.cluster), empty_(empty), migrations_(migrations), rounds_(rounds) {
  context.outcome.requests.resize(context.scenario.workload.requests.size());
  cluster_.add_listener(*this);
  plan_arrival();
}

void Admission::plan_arrival() {
  const std::vector<Request>& requests = context_.scenario.workload.requests;
  if (arrived_ == requests.size()) return;
  context_.agenda.at(requests[arrived_].arrival, Phase::requests, Call::to<&Admission::arrive>(this));
}

void Admission::arrive() {
  const RequestId id(arrived_);
  ++arrived_;
  consider(id);
  rounds_.after_request(arrived_ == context_.scenario.workload.requests.size());
  plan_arrival();
}

void Admission::consider(RequestId id) {
  const Workload& workload = context_.scenario.workload;
  Request request = cluster_[id].request;
  const Application& asked = workload.asked_by(request);
  Planner::Alone alone = empty_.best(request);
  const std::optional<Metrics>& best = alone.metrics;
  if (!best && asked.serving.fallback_id.valid()) {
    request.application = asked.serving.fallback_id;
    alone = empty_.best(request);
  }
  context_.outcome.requests[id].is_cut_short = alone.is_cut_short;
  if (!best)
    return reject(id, explain_rejection(empty_.planner(), cluster_[id].request, empty_.planner().empty_ledger()));
  context_.outcome.requests[id].best = workload.objectives[request.objective].of(*best);
  context_.outcome.requests[id].is_best_overloaded = best->overload > 0;
  if (request.until_done && request.estimate == infinity)
    request.estimate = estimate_until_done(context_.scenario.platform, asked, best->response_time);
  cluster_.apply(change::Amend{request, Status::waiting});
  find_place(id, true);
}

void Admission::find_place(RequestId id, bool may_move) {
  const bool is_first = waiting_.empty() || id < waiting_.front().id;
  const Answer answer = is_first ? ask_policy(id, may_move) : Answer::wait;
  if (answer == Answer::taken) return;
  if (answer == Answer::wait && context_.scenario.policies.queue->lets_wait()) return wait(id);
  const Request request = cluster_[id].request;
  const ApplicationId fallback = context_.scenario.workload.asked_by(request).serving.fallback_id;
  if (fallback.valid() && request.application != fallback) {
    Request lesser = request;
    lesser.application = fallback;
    cluster_.apply(change::Amend{lesser, Status::waiting});
    if (ask_policy(id, may_move) == Answer::taken) return;
    cluster_.apply(change::Amend{request, Status::waiting});
  }
  reject(id, explain_rejection(cluster_.view().planner, request, cluster_.ledger()));
}

Admission::Answer Admission::ask_policy(RequestId id, bool may_move) {
  const Request& request = cluster_[id].request;
  const ClusterView view = cluster_.view(may_move);
  Decision decision = context_.scenario.policies.placement->place(request, view);
  context_.outcome.requests[id].is_cut_short |= decision.is_cut_short;
  if (!decision.placement) return decision.rejected ? Answer::rejected : Answer::wait;
  if (decision.moves.empty()) {
    verify(request, *decision.placement, view);
    start(id, std::move(*decision.placement));
    return Answer::taken;
  }
  verify_running(decision.moves, view, PlacementPolicy::kind);
  for (const Move& move : decision.moves) cluster_.apply(change::Reassess{move.request});
  decision.moves.push_back({id, std::move(*decision.placement)});
  verify(decision.moves, view, PlacementPolicy::kind);
  assess_together(decision.moves, view);
  const Newcomer& newcomer = newcomers_[id] = {std::move(decision.moves.back().to), request.source};
  decision.moves.pop_back();
  migrations_.promise_to(id, newcomer.placement.claims);
  migrations_.submit(std::move(decision.moves), "make room", 0);
  start_newcomers();
  return Answer::taken;
}

void Admission::wait(RequestId id) {
  const Waiting job{id, cluster_[id].request.estimate, &context_.application_of(id)};
  const bool is_last = waiting_.empty() || waiting_.back().id < id;
  waiting_.insert(std::ranges::lower_bound(waiting_, id, {}, &Waiting::id), job);
  if (is_last && !context_.agenda.is_pending(look_)) {
    look_at_queue(false);
  } else {
    room_freed();
  }
}

void Admission::start(RequestId id, Placement placement) {
  const double now = context_.agenda.now();
  const Request& request = cluster_[id].request;
  RequestOutcome& outcome = context_.outcome.requests[id];
  outcome.placed_at = now;
  outcome.is_cut_short |= placement.is_cut_short;
  outcome.waited = is_before(request.arrival, now) ? now - request.arrival : 0;
  outcome.initial_site = site_of_work(context_.scenario.platform, context_.application_of(id), request, placement);
  const bool is_fallback = request.application != context_.scenario.workload.requests[id].application;
  if (is_fallback && context_.scenario.settings.counts(request)) ++context_.outcome.fallbacks;
  cluster_.apply(change::Start{id, request.application, std::move(placement)});
  outcome.initial = cluster_[id].placement.metrics;
  if (!is_before(context_.scenario.settings.duration, now + request.lifetime))
    context_.agenda.after(request.lifetime, Phase::departures, Call::to<&Admission::depart>(this, id));
}

void Admission::reject(RequestId id, Rejection rejection) {
  context_.outcome.requests[id].is_cut_short |= rejection.is_cut_short;
  context_.outcome.requests[id].why_rejected = std::make_unique<Rejection>(std::move(rejection));
  cluster_.apply(change::Amend{cluster_[id].request, Status::rejected});
}

void Admission::all_ended(RequestId id) {
  if (cluster_[id].request.until_done) {
    context_.agenda.soon(Phase::departures, Call::to<&Admission::depart>(this, id));
  } else {
    context_.agenda.soon(Phase::departures, Call::to<&Admission::end_load>(this, id));
  }
}

void Admission::end_load(RequestId id) {
  if (!cluster_[id].has_left()) cluster_.apply(change::EndLoad{id});
}

void Admission::depart(RequestId id) {
  if (cluster_[id].has_left()) return;
  const bool was_down = cluster_[id].status == Status::down;
  migrations_.call_off(id);
  cluster_.apply(change::Leave{id, was_down});
  context_.outcome.requests[id].ended_at = context_.agenda.now();
}

void Admission::room_freed() {
  if (waiting_.empty() && newcomers_.empty()) return;
  context_.agenda.once(look_, Phase::queue, Call::to<&Admission::look_after_change>(this));
}

void Admission::look_after_change() {
  start_newcomers();
  if (!waiting_.empty()) look_at_queue(true);
}

/// One whose room will not come free after all is considered again, without moving anyone.
void Admission::start_newcomers() {
  const auto is_free = [&](const Claim& claim) { return cluster_.is_really_free(claim); };
  for (auto next = newcomers_.begin(); next != newcomers_.end();) {
    const RequestId id = next->first;
    const Newcomer& newcomer = next->second;
    const bool is_sound = migrations_.has_promised(id) && newcomer.source == cluster_[id].request.source &&
                          cluster_.view().planner.health().works(newcomer.placement);
    const bool can_start = is_sound && std::ranges::all_of(newcomer.placement.claims, is_free);
    if (is_sound && !can_start && migrations_.are_under_way()) {
      ++next;
      continue;
    }
    Placement placement = std::move(next->second.placement);
    next = newcomers_.erase(next);
    migrations_.withdraw_promise(id);
    if (can_start) {
      start(id, std::move(placement));
    } else {
      find_place(id, false);
    }
  }
}

void Admission::look_at_queue(bool changed) {
  const Policies& policies = context_.scenario.policies;
  const ClusterView view = cluster_.view();
  std::vector<Move> starts = policies.queue->schedule(
      {view, waiting_, cluster_.expected_ends(), cluster_.holds(), *policies.placement, changed});
  verify(starts, view, QueuePolicy::kind);
  for (Move& move : starts) {
    const auto job = std::ranges::lower_bound(waiting_, move.request, {}, &Waiting::id);
    if (job == waiting_.end() || job->id != move.request)
      throw std::runtime_error("the queue policy started a request that was not waiting");
    waiting_.erase(job);
    start(move.request, std::move(move.to));
  }
  // A booking that is due at once waits for a request that has outlasted its estimate, whose leaving will tell.
  const double look = policies.queue->next_look();
  if (!is_before(just_after(context_.agenda.now()), look) || look == asked_look_time_) return;
  asked_look_time_ = look;
  context_.agenda.cancel(asked_look_);
  asked_look_ = context_.agenda.in_background(look, Phase::failures, Call::to<&Admission::room_freed>(this));
}

void Admission::close() {
  const auto give_up_on = [&](RequestId id) {
    context_.outcome.requests[id].waited = std::max(0.0, context_.agenda.now() - cluster_[id].request.arrival);
    reject(id, {still_waiting, "it was still waiting when the run ended"});
  };
  for (const Waiting& job : waiting_) give_up_on(job.id);
  waiting_.clear();
  for (const auto& [id, newcomer] : newcomers_) {
    migrations_.withdraw_promise(id);
    give_up_on(id);
  }
  newcomers_.clear();
}

void Admission::give_up() {
  std::vector<RequestId> down;
  for (const RequestId id : cluster_.view().running) {
    if (cluster_[id].status == Status::down) down.push_back(id);
  }
  for (const RequestId id : down) depart(id);
}

}  // namespace kumosim
