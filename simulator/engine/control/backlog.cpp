#include "engine/control/backlog.hpp"

#include "engine/control/verification.hpp"

namespace kumosim {
namespace {

/// Notes the types of devices that a request can use. Returns whether all were unclaimed.
bool claim_types(const Workload& workload, RequestId id, std::vector<bool>& claimed) {
  const std::vector<bool> before = claimed;
  bool are_unclaimed = true;
  const Application& asked = workload.application_of(workload.requests[id]);
  for (const Task& task : asked.graph.tasks) {
    for (const Variant& variant : task.variants) {
      for (std::size_t type = 0; type < claimed.size() && task.parts > 0; ++type) {
        if (!variant.demands[type].runs) continue;
        are_unclaimed &= !before[type];
        claimed[type] = true;
      }
    }
  }
  return are_unclaimed;
}

}  // namespace

Backlog::Backlog(const ControlContext& context, Stays& stays)
    : context_(context),
      cluster_(context.cluster),
      policies_(context.scenario.policies),
      stays_(stays),
      preemption_(context.scenario.workload) {
  const Scenario& scenario = context.scenario;
  for (const DeviceType* type : scenario.platform.device_types) top_speed_ = std::max(top_speed_, type->speed);
  policies_.queue->begin(cluster_.view().planner);
  policies_.queue_order->begin(scenario.platform, scenario.workload);
  cluster_.add_listener(*this);
}

Waiting Backlog::waiting(RequestId id) {
  const Workload& workload = context_.scenario.workload;
  if (!yardstick_)
    yardstick_ = std::make_unique<Yardstick>(context_.scenario.platform, workload, cluster_.view().planner.health());
  const Request& request = cluster_[id].request;
  const Handling& handling = workload.handling_of(request);
  return {id,
          handling.user,
          policies_.preemption == Preempt::none ? 0 : -handling.priority,
          policies_.queue_order->rank(request, handling),
          request.is_job ? request.estimate / top_speed_ : request.estimate,
          &yardstick_->needs_of(workload.requests[id].application)};
}

void Backlog::rank_users() {
  std::vector<double> ranks = policies_.queue_order->rank_users(context_.agenda.now());
  if (!ranks.empty()) news_.is_rearranged |= line_.rank_users(std::move(ranks));
}

void Backlog::put_in_order(std::vector<RequestId>& ids) {
  if (ids.size() < 2) return;
  rank_users();
  std::vector<Waiting> jobs;
  jobs.reserve(ids.size());
  for (const RequestId id : ids) jobs.push_back(waiting(id));
  std::ranges::stable_sort(jobs,
                           [&](const Waiting& one, const Waiting& other) { return line_.comes_before(one, other); });
  std::ranges::transform(jobs, ids.begin(), &Waiting::id);
}

void Backlog::holding_changed(const Holding& holding, int sign) {
  policies_.queue->note(context_.agenda.now(), holding, sign);
  policies_.queue_order->note(context_.agenda.now(), holding, sign);
  if (policies_.preemption != Preempt::none) preemption_.note(holding, sign);
}

void Backlog::requeued(RequestId id) {
  add(id);
  room_freed();
}

/// A lifetime can end while its request waits again.
void Backlog::changed(const Deployment& deployment) {
  if (!deployment.has_left() || size() == 0) return;
  if (!joining_.empty() && !deployment.request.is_job) std::erase(joining_, deployment.request.id);
  const auto entry = rejoined_.extract(deployment.request.id);
  if (entry.empty()) return;
  line_.remove(entry.mapped());
  news_.is_rearranged = true;
  room_freed();
}

void Backlog::room_freed() {
  if (size() == 0 && !news_.is_rearranged) return;
  news_.has_changed = true;
  const Phase phase = policies_.queue->lets_wait() ? Phase::backlog : Phase::queue;
  context_.agenda.once(look_, phase, Call::to<&Backlog::look>(this));
}

Backlog::Answer Backlog::ask(const Waiting& job, const Ledger& room) const {
  const Workload& workload = context_.scenario.workload;
  Request request = cluster_[job.id].request;
  const ApplicationId asked = workload.requests[job.id].application;
  Answer answer;
  for (const ApplicationId id : {asked, workload.applications[asked].serving.fallback_id}) {
    if (!id.valid() || !room.may_fit(workload.applications[id].least_claim)) continue;
    request.application = id;
    Decision decision = policies_.placement->place(request, cluster_.view().with(room));
    answer.is_rejected |= decision.rejected;
    if (!decision.placement) continue;
    const TaskGraph& graph = workload.applications[id].graph;
    verify(request, *decision.placement, cluster_.view().with(room));
    const double stay = expected_stay(context_.scenario.platform, graph, *decision.placement, request.estimate);
    return {Fit{id, std::move(*decision.placement), stay}};
  }
  return answer;
}

std::optional<Fit> Backlog::offer(const Waiting& job, const Ledger& room) {
  Answer answer = ask(job, room);
  if (!answer.is_rejected) return std::move(answer.fit);
  line_.remove(job);
  rejoined_.erase(job.id);
  stays_.turn_away(job.id, declined());
  return {};
}

void Backlog::start_verified(RequestId id, Fit fit, std::string_view policy) {
  Request request = cluster_[id].request;
  request.application = fit.application;
  verify(request, fit.placement, cluster_.view(), policy);
  stays_.start(id, fit.application, std::move(fit.placement));
}

void Backlog::start(const Waiting& job, Fit fit) {
  if (has_left(job)) throw std::runtime_error("the queue policy started a request that was not waiting");
  line_.remove(job);
  if (!rejoined_.empty()) rejoined_.erase(job.id);
  start_verified(job.id, std::move(fit), QueuePolicy::kind);
}

bool Backlog::preempt(const Waiting& job) {
  std::optional<Preemption::Plan> plan = preemption_.plan(*this, job);
  if (!plan) return false;
  for (const RequestId victim : plan->victims)
    stays_.interrupt(victim, Stays::Cause::preempted, policies_.preemption == Preempt::drop);
  start_verified(job.id, std::move(plan->fit), PlacementPolicy::kind);
  return true;
}

/// That is the first in the line, or where passing is allowed, the first that wants its types of devices.
bool Backlog::preempt_for_the_first() {
  std::vector<bool> claimed(context_.scenario.platform.device_types.size());
  std::optional<Waiting> started;
  line_.visit(0, [&](const Waiting& job) {
    if (-job.precedence <= preemption_.lowest_priority()) return false;
    if (claim_types(context_.scenario.workload, job.id, claimed) && preempt(job)) started = job;
    return !started && policies_.queue->lets_pass() && std::ranges::count(claimed, false) > 0;
  });
  if (!started) return false;
  line_.remove(*started);
  rejoined_.erase(started->id);
  news_.is_rearranged = true;
  return true;
}

void Backlog::take_in() {
  for (const RequestId id : joining_) {
    const Waiting job = waiting(id);
    if (context_.outcome.requests[id].placed_at != infinity) rejoined_.emplace(id, job);
    news_.is_rearranged |= !line_.insert(job);
    ++news_.arrivals;
  }
  joining_.clear();
}

void Backlog::look() {
  context_.agenda.cancel(look_);
  if (size() == 0 && !news_.is_rearranged) return;
  const std::size_t health = cluster_.view().planner.health().version();
  news_.is_upset |= std::exchange(health_version_, health) != health;
  line_.tidy();
  rank_users();
  take_in();
  const bool is_first_new = news_.has_changed || news_.is_rearranged || news_.arrivals == line_.size();
  while (policies_.preemption != Preempt::none && (is_first_new || policies_.queue->lets_pass()) &&
         preempt_for_the_first())
    take_in();
  line_.tidy();
  context_.agenda.cancel(look_);
  news_.has_changed |= news_.is_rearranged || news_.is_upset;
  if (news_.is_rearranged) news_.arrivals = 0;
  const std::size_t waiting = line_.size();
  policies_.queue->schedule(*this);
  news_ = {};
  // Those that have started may have been in the way of one that could pre-empt.
  if (policies_.preemption != Preempt::none && line_.size() < waiting) room_freed();
  plan_look();
}

void Backlog::plan_look() {
  // A booking that is due at once waits for a request that has outlasted its estimate, whose leaving will tell.
  const double time = policies_.queue->next_look();
  if (!is_before(just_after(context_.agenda.now()), time) || time == asked_look_time_) return;
  asked_look_time_ = time;
  context_.agenda.cancel(asked_look_);
  asked_look_ = context_.agenda.in_background(time, Phase::failures, Call::to<&Backlog::room_freed>(this));
}

void Backlog::close() {
  std::vector<RequestId> ids = std::exchange(joining_, {});
  line_.visit(0, [&](const Waiting& job) {
    ids.push_back(job.id);
    return true;
  });
  line_ = {};
  rejoined_.clear();
  news_ = {};
  for (const RequestId id : ids) stays_.turn_away(id, never_served());
}

}  // namespace kumosim
