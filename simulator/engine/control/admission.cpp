#include "engine/control/admission.hpp"

#include <cmath>
#include <utility>

#include "analysis/rejection.hpp"
#include "model/prediction.hpp"

namespace kumosim {
namespace {

/// How long a request that leaves when its invocations are done is expected to stay.
double estimate_until_done(const Platform& platform, const Application& application, double response_time) {
  const InvocationPlan& plan = application.load.invocations;
  if (plan.count == unlimited) return plan.start + plan.duration + response_time;
  double loading = 0;
  for (const DeviceType* type : platform.device_types) loading = std::max(loading, type->clear_time + type->load_time);
  const auto count = static_cast<double>(plan.count);
  const double side_by_side = static_cast<double>(std::min(application.serving.workers * application.serving.replicas,
                                                           plan.clients > 0 ? plan.clients : unlimited));
  return loading + plan.start +
         std::max(std::ceil(count / side_by_side) * response_time, count * plan.gap.mean() + response_time);
}

}  // namespace

Admission::Admission(const Scenario& scenario, Agenda& agenda, Cluster& cluster, Migrations& migrations, Rounds& rounds,
                     Hooks hooks, Outcome& outcome)
    : scenario_(scenario),
      agenda_(agenda),
      cluster_(cluster),
      migrations_(migrations),
      rounds_(rounds),
      hooks_(std::move(hooks)),
      outcome_(outcome),
      empty_(scenario) {
  plan_arrival();
}

void Admission::plan_arrival() {
  if (next_ == scenario_.workload.requests.size()) return;
  agenda_.hold();
  agenda_.at(scenario_.workload.requests[next_].arrival, Call::to<&Admission::arrival_due>(this));
}

/// Those that leave in this instant leave first.
void Admission::arrival_due() { agenda_.at_end_of_instant(Call::to<&Admission::arrive>(this)); }

void Admission::arrive() {
  consider(RequestId(next_++));
  rounds_.after_request(next_ == scenario_.workload.requests.size());
  plan_arrival();
  agenda_.release();
}

void Admission::consider(RequestId id) {
  Request& request = cluster_[id].request;
  const Application& asked = scenario_.workload.application_of(request);
  std::optional<Metrics> best = empty_.best(request);
  if (!best && asked.serving.fallback_id.valid()) {
    request.application = asked.serving.fallback_id;
    best = empty_.best(request);
    if (!best) request.application = scenario_.workload.requests[id].application;
  }
  if (!best) return reject(id, empty_.planner(), empty_.planner().empty_ledger());
  outcome_.requests[id].best = scenario_.workload.objectives[request.objective].of(*best);
  if (request.until_done && request.estimate == infinity)
    request.estimate = estimate_until_done(scenario_.platform, asked, best->response_time);

  bool may_wait = scenario_.policies.queue->lets_wait();
  if (waiting_.empty() && try_now(id, may_wait)) return;
  if (may_wait) {
    cluster_[id].status = Status::waiting;
    waiting_.push_back({id, request.estimate, &scenario_.workload.application_of(request)});
    if (!look_planned_) look_at_queue(false);
    return;
  }
  if (const ApplicationId first = request.application;
      asked.serving.fallback_id.valid() && first != asked.serving.fallback_id) {
    request.application = asked.serving.fallback_id;
    if (try_now(id, may_wait)) return;
    request.application = first;
  }
  reject(id, cluster_.view().planner, cluster_.ledger());
}

bool Admission::try_now(RequestId id, bool& may_wait) {
  Decision decision = scenario_.policies.placement->place(cluster_[id].request, cluster_.view(true));
  may_wait = may_wait && !decision.rejected;
  if (!decision.placement) return false;
  decision.moves.push_back({id, std::move(*decision.placement)});
  cluster_.verify(decision.moves, PlacementPolicy::kind);
  if (decision.moves.size() == 1) {
    start(std::move(decision.moves[0]));
  } else {
    admit(id, decision.moves.back().to);
    migrations_.submit(std::move(decision.moves), "make room", 0);
  }
  return true;
}

void Admission::admit(RequestId id, const Placement& placement) {
  cluster_.admit(id, placement);
  const Request& request = cluster_[id].request;
  if (request.application != scenario_.workload.requests[id].application) {
    ++outcome_.fallbacks;
    hooks_.fell_back(id);
  }
  const double end = agenda_.now() + request.lifetime;
  if (end == infinity || end > scenario_.settings.duration) return;
  agenda_.hold();
  agenda_.at(end, Call::to<&Admission::depart>(this, id));
}

void Admission::start(Move start) {
  admit(start.request, start.to);
  const double loading = reload_time(scenario_.platform, start.to, {});
  cluster_.occupy(start.request, std::move(start.to), loading);
}

void Admission::reject(RequestId id, const Planner& planner, const Ledger& ledger) {
  cluster_[id].status = Status::rejected;
  outcome_.requests[id].rejection = explain_rejection(planner, cluster_[id].request, ledger);
  if (scenario_.policies.triggers.on_rejection) rounds_.trigger("rejection");
}

void Admission::leave_soon(RequestId id) {
  agenda_.hold();
  agenda_.at(agenda_.now(), Call::to<&Admission::depart>(this, id));
}

void Admission::depart(std::uint64_t id) {
  const RequestId request(id);
  agenda_.release();
  migrations_.call_off(request);
  if (cluster_[request].status > Status::down) return;
  const bool held_room = cluster_[request].status == Status::running;
  cluster_.remove(request, held_room ? Status::departed : Status::lost);
  if (held_room) hooks_.room_freed();
  if (scenario_.policies.triggers.on_departure) rounds_.trigger("departure");
}

void Admission::room_freed() {
  if (!waiting_.empty() && !std::exchange(look_planned_, true))
    agenda_.at_end_of_instant(Call::to<&Admission::look_after_change>(this));
}

void Admission::look_after_change() {
  look_planned_ = false;
  look_at_queue(true);
}

void Admission::look_when_asked() {
  if (agenda_.now() == asked_look_) room_freed();
}

void Admission::look_at_queue(bool changed) {
  if (agenda_.now() >= scenario_.settings.duration) return;
  QueuePolicy& policy = *scenario_.policies.queue;
  const ClusterView view = cluster_.view();
  std::vector<Move> starts = policy.schedule(
      {view, waiting_, cluster_.expected_ends(), migrations_.holdings(), *scenario_.policies.placement, changed});
  cluster_.verify(starts, QueuePolicy::kind);
  for (Move& move : starts) {
    const auto job = std::ranges::lower_bound(waiting_, move.request, {}, &Waiting::id);
    if (job == waiting_.end() || job->id != move.request)
      throw std::runtime_error("the queue policy started a request that was not waiting");
    waiting_.erase(job);
    start(std::move(move));
  }
  // A booking that is due at once waits for a request that has outlasted its estimate, whose leaving will tell.
  const double look = policy.next_look();
  if (look <= std::nextafter(agenda_.now(), infinity) || look == asked_look_) return;
  asked_look_ = look;
  agenda_.at(look, Call::to<&Admission::look_when_asked>(this));
}

void Admission::close() {
  for (const Waiting& job : std::exchange(waiting_, {})) {
    cluster_[job.id].status = Status::rejected;
    outcome_.requests[job.id].rejection.cause = "still_waiting";
    outcome_.requests[job.id].rejection.reason = "it was still waiting when the run ended";
  }
}

}  // namespace kumosim
