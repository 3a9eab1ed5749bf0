#include "engine/control/admission.hpp"

#include <cmath>

#include "analysis/rejection.hpp"
#include "engine/control/verification.hpp"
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

Admission::Admission(const ControlContext& context, const EmptyPlatform& empty, Migrations& migrations, Rounds& rounds,
                     Stays& stays, Backlog& backlog, Observer& observer)
    : context_(context),
      cluster_(context.cluster),
      empty_(empty),
      migrations_(migrations),
      rounds_(rounds),
      stays_(stays),
      backlog_(backlog),
      observer_(observer) {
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
  const std::vector<Request>& requests = context_.scenario.workload.requests;
  const RequestId id(arrived_);
  ++arrived_;
  const bool can_run = consider(id);
  if (!context_.scenario.policies.queue->lets_wait()) {
    if (can_run) find_place(id, true);
  } else {
    if (can_run) arriving_.push_back(id);
    const bool is_followed =
        arrived_ < requests.size() && !is_before(context_.agenda.now(), requests[arrived_].arrival);
    if (!is_followed || rounds_.follows(arrived_)) find_places(std::exchange(arriving_, {}), true);
  }
  if (arriving_.empty()) observer_.requests_admitted(context_.agenda.now(), arrived_);
  rounds_.after_requests(arrived_);
  plan_arrival();
}

bool Admission::consider(RequestId id) {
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
  if (!best) {
    stays_.turn_away(id, explain_rejection(empty_.planner(), cluster_[id].request, empty_.planner().empty_ledger()));
    return false;
  }
  context_.outcome.requests[id].best = workload.objectives[request.objective].of(*best);
  context_.outcome.requests[id].is_best_overloaded = best->overload > 0;
  if (request.until_done && !request.is_job && request.estimate == infinity)
    request.estimate = estimate_until_done(context_.scenario.platform, asked, best->response_time);
  cluster_.apply(change::Amend{request, Status::waiting});
  return true;
}

/// While nobody waits, they start in order and may move others.
void Admission::find_places(std::vector<RequestId> ids, bool may_move) {
  if (backlog_.size() == 0) backlog_.put_in_order(ids);
  for (const RequestId id : ids) {
    if (backlog_.size() > 0 || !find_place(id, may_move)) backlog_.add(id);
  }
  backlog_.look();
}

bool Admission::find_place(RequestId id, bool may_move) {
  const Policies& policies = context_.scenario.policies;
  const Answer answer = ask_policy(id, may_move);
  if (answer == Answer::taken) return true;
  const Request request = cluster_[id].request;
  const ApplicationId fallback = context_.scenario.workload.asked_by(request).serving.fallback_id;
  if (fallback.valid() && request.application != fallback) {
    Request lesser = request;
    lesser.application = fallback;
    cluster_.apply(change::Amend{lesser, Status::waiting});
    if (ask_policy(id, may_move) == Answer::taken) return true;
    cluster_.apply(change::Amend{request, Status::waiting});
  }
  if (answer == Answer::wait && policies.queue->lets_wait()) return false;
  if (answer == Answer::wait && policies.preemption != Preempt::none && backlog_.preempt_for(id)) return true;
  stays_.turn_away(id, explain_rejection(cluster_.view().planner, request, cluster_.ledger()));
  return true;
}

Admission::Answer Admission::ask_policy(RequestId id, bool may_move) {
  const Request& request = cluster_[id].request;
  const ClusterView view = cluster_.view(may_move);
  Decision decision = context_.scenario.policies.placement->place(request, view);
  context_.outcome.requests[id].is_cut_short |= decision.is_cut_short;
  if (!decision.placement) return decision.rejected ? Answer::rejected : Answer::wait;
  if (decision.moves.empty()) {
    verify(request, *decision.placement, view);
    stays_.start(id, request.application, std::move(*decision.placement));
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

void Admission::room_freed() {
  if (!newcomers_.empty()) context_.agenda.once(starting_, Phase::queue, Call::to<&Admission::start_newcomers>(this));
}

/// One whose room will not come free after all is considered again, without moving anyone.
void Admission::start_newcomers() {
  const auto is_free = [&](const Claim& claim) { return cluster_.is_really_free(claim); };
  std::vector<RequestId> let_down;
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
      stays_.start(id, cluster_[id].request.application, std::move(placement));
    } else {
      let_down.push_back(id);
    }
  }
  if (!context_.scenario.policies.queue->lets_wait()) {
    for (const RequestId id : let_down) find_place(id, false);
  } else if (!let_down.empty()) {
    find_places(std::move(let_down), false);
  }
}

void Admission::close() {
  for (const auto& [id, newcomer] : std::exchange(newcomers_, {})) {
    migrations_.withdraw_promise(id);
    stays_.turn_away(id, never_served());
  }
}

}  // namespace kumosim
