#include "engine/serving/clients.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "engine/serving/dispatcher.hpp"

namespace kumosim {

using PlanKind = InvocationPlan::Kind;

Clients::Clients(ServingContext& context, Dispatcher& dispatcher, const Request& request)
    : context_(context),
      dispatcher_(dispatcher),
      plan_(context.scenario.workload.invocations_of(request)),
      gaps_(Random(context.scenario.settings.seed, "arrivals").child(request.id)),
      draws_(Random(context.scenario.settings.seed, "work").child(request.id)),
      opens_at_(context.agenda.now() + plan_.start),
      closes_at_(std::min(
          {opens_at_ + plan_.duration, context.agenda.now() + request.lifetime, context.scenario.settings.duration})),
      next_input_(request.input),
      request_(request.id) {}

void Clients::begin() {
  if (plan_.kind == PlanKind::trace) trace_ = plan_.open_trace();
  if (plan_.kind != PlanKind::closed_loop) return plan_arrival();
  of_clients_ = std::make_unique<std::vector<Agenda::Handle>>();
  for (std::size_t client = 0; client < plan_.clients; ++client) plan_at(opens_at_);
}

void Clients::plan_arrival() {
  if (plan_.kind == PlanKind::trace) return plan_from_trace();
  if (plan_.kind == PlanKind::open_loop && plan_.gap.is_constant())
    return plan_at(opens_at_ + plan_.gap.first * static_cast<double>(planned_));
  const double gap = plan_.gap.draw(gaps_);
  planned_ == 0 ? plan_at(opens_at_ + gap) : plan_after(gap);
}

void Clients::plan_from_trace() {
  const std::optional<TimeStream::Entry> entry = trace_->next();
  if (!entry) return close_if_none_can_come();
  next_input_ = entry->input >= 0 ? entry->input : context_.scenario.workload.requests[request_].input;
  plan_at(opens_at_ + entry->time);
}

void Clients::plan_at(double time) {
  if (!may_plan(time)) return give_up(time);
  note_planned(context_.agenda.at(time, Phase::arrivals, Call::to<&Clients::arrive>(this)));
}

void Clients::plan_after(double gap) {
  if (!may_plan(context_.agenda.now() + gap)) return give_up(context_.agenda.now() + gap);
  note_planned(context_.agenda.after(gap, Phase::arrivals, Call::to<&Clients::arrive>(this)));
}

void Clients::note_planned(Agenda::Handle arrival) {
  ++planned_;
  next_arrival_ = arrival;
  if (!of_clients_) return;
  if (of_clients_->size() == 2 * plan_.clients)
    std::erase_if(*of_clients_, [&](Agenda::Handle handle) { return !context_.agenda.is_pending(handle); });
  of_clients_->push_back(arrival);
}

void Clients::stop() {
  context_.agenda.cancel(next_arrival_);
  if (!of_clients_) return;
  for (const Agenda::Handle arrival : *of_clients_) context_.agenda.cancel(arrival);
}

void Clients::give_up(double time) {
  is_cut_off_ |= planned_ < plan_.count && is_before(time, opens_at_ + plan_.duration);
  close_if_none_can_come();
}

void Clients::close_if_none_can_come() {
  if (is_closed_ || planned_ > arrived_ || (plan_.kind == PlanKind::closed_loop && unfinished_ > 0)) return;
  is_closed_ = true;
  parked_ = 0;
  trace_.reset();
  if (unfinished_ == 0) context_.owner.all_ended(request_);
}

void Clients::arrive() {
  const double now = context_.agenda.now();
  if (context_.unfinished == limits::invocations_in_flight) {
    throw InputError(plan_.where, fmt::format("more than the limit of {} invocations are waiting or running at {:g} s; "
                                              "add workers or limit the queue",
                                              limits::invocations_in_flight, now));
  }
  Invocation invocation;
  invocation.number = arrived_;
  invocation.arrived = now;
  invocation.started = now;
  invocation.input = next_input_;
  invocation.random = draws_.child(arrived_);
  invocation.in_window = context_.window == Window::open;
  if (invocation.input < 0) {
    Random random = invocation.random;
    invocation.input = dispatcher_.application().load.input.draw(random);
  }
  ++arrived_;
  ++unfinished_;
  ++context_.unfinished;
  if (context_.wishes.work) context_.observer.invocation_arrived(now, request_, invocation.number);
  if (plan_.kind != PlanKind::closed_loop) plan_arrival();
  dispatcher_.submit(invocation);
}

void Clients::answer(const Invocation& invocation, Failure failure) {
  --unfinished_;
  --context_.unfinished;
  if (failure == Failure::none) ++context_.completed;
  if (failure == Failure::unfinished) return;
  if (is_closed_ || dispatcher_.has_ended()) {
    if (unfinished_ == 0) context_.owner.all_ended(request_);
    return;
  }
  if (plan_.kind != PlanKind::closed_loop) return;
  const double now = context_.agenda.now();
  const bool took_no_time = now == invocation.arrived;
  const bool found_it_down = failure == Failure::unavailable || (failure == Failure::hardware && took_no_time);
  if (found_it_down && may_plan(now)) {
    ++parked_;
    return context_.owner.awaits_repair(request_);
  }
  if (took_no_time && plan_.gap.mean() == 0 && plan_.count == unlimited && may_plan(now)) {
    throw InputError(plan_.where,
                     "an invocation ends in the instant in which it arrives, so this closed loop never advances; "
                     "give a think time");
  }
  plan_arrival();
}

void Clients::prefetch_next(int depth) const { prefetch(&dispatcher_, depth); }

void Clients::wake() {
  while (parked_ > 0) {
    --parked_;
    plan_arrival();
  }
}

}  // namespace kumosim
