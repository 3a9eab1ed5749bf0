#include "engine/serving/services.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/limits.hpp"

namespace kumosim {

using Kind = InvocationPlan::Kind;
using State = Service::State;

void Service::arrive(std::uint64_t input_bits) { owner->arrive(*this, std::bit_cast<double>(input_bits)); }

void Service::resume(std::uint64_t pause) {
  if (pause != pauses || state != State::paused) return;
  state = State::serving;
  owner->start_waiting(*this);
}

Services::Services(const Scenario& scenario, const Execution::Context& context, std::function<void(RequestId)> done)
    : scenario_(scenario),
      context_(context),
      agenda_(context.agenda),
      execution_(context, *this),
      done_(std::move(done)) {}

void Services::deploy(const Deployment& deployment, double ready_at) {
  const RequestId id = deployment.request.id;
  // A fallback is invoked as the application that was asked for.
  const InvocationPlan& plan = scenario_.workload.application_of(scenario_.workload.requests[id]).load.invocations;
  if (plan.kind == Kind::none) return;
  services_.resize(scenario_.workload.requests.size());
  const bool is_new = !services_[id];
  if (is_new) services_[id] = std::make_unique<Service>();
  Service& service = *services_[id];
  const Application& application = scenario_.workload.application_of(deployment.request);
  const std::shared_ptr<Layout> before = service.layout;
  service.layout = make_layout(scenario_.platform, application, deployment, before.get(), context_.network);
  if (before &&
      std::ranges::equal(before->steps, service.layout->steps, {}, &Layout::Step::device, &Layout::Step::device))
    ready_at = std::max(ready_at, service.loaded_at);
  service.loaded_at = ready_at;
  if (plan.origin != InvocationPlan::Origin::source) {
    service.layout->origins = std::make_unique<Origins>(scenario_.platform, context_.health, context_.router,
                                                        context_.network, plan, application, deployment);
  }
  service.replicas.resize(std::max(service.replicas.size(), application.serving.replicas));
  service.state = ready_at > agenda_.now() ? State::paused : State::serving;
  if (service.state == State::paused) agenda_.at(ready_at, Call::to<&Service::resume>(&service, ++service.pauses));
  service.plan = &plan;
  if (is_new) open(service, deployment);
  for (Ticket& ticket : take_waiting(service)) submit(ticket);
  wake_clients(service);
}

void Services::open(Service& service, const Deployment& deployment) {
  const Request& request = deployment.request;
  const InvocationPlan& plan = *service.plan;
  service.owner = this;
  service.request = request.id;
  service.declared = scenario_.workload.application_of(scenario_.workload.requests[request.id]).family;
  service.until_done = request.until_done;
  service.input = request.input;
  service.max_response_time = request.max_response_time;
  service.gaps = Random(scenario_.settings.seed, "arrivals").child(request.id);
  service.draws = Random(scenario_.settings.seed, "work").child(request.id);
  service.opens_at = agenda_.now() + plan.start;
  service.closes_at =
      std::min({service.opens_at + plan.duration, agenda_.now() + request.lifetime, scenario_.settings.duration});
  if (plan.kind == Kind::trace) service.trace = plan.open_trace();
  agenda_.hold();
  for (std::size_t client = 0; client < (plan.kind == Kind::closed_loop ? plan.clients : 1); ++client)
    plan_arrival(service);
}

void Services::plan_arrival(Service& service) {
  const InvocationPlan& plan = *service.plan;
  double time = infinity;
  double input = service.input;
  if (plan.kind == Kind::trace) {
    if (const std::optional<TimeStream::Entry> entry = service.trace->next()) {
      time = service.opens_at + entry->time;
      input = entry->input >= 0 ? entry->input : input;
    }
  } else if (plan.kind == Kind::closed_loop && service.planned < plan.clients) {
    time = service.opens_at;
  } else if (plan.kind == Kind::open_loop && plan.gap.is_constant()) {
    time = service.opens_at + plan.gap.first * static_cast<double>(service.planned);
  } else {
    time = std::max(agenda_.now(), service.opens_at) + plan.gap.draw(service.gaps);
  }
  if (time < service.closes_at && service.planned < plan.count) {
    ++service.planned;
    agenda_.at(time, Call::to<&Service::arrive>(&service, std::bit_cast<std::uint64_t>(input)));
  } else if (service.planned == service.arrived && (plan.kind != Kind::closed_loop || service.unfinished == 0)) {
    close_arrivals(service);
  }
}

void Services::close_arrivals(Service& service) {
  if (!std::exchange(service.arrivals_open, false)) return;
  if (std::exchange(service.holds_run, false)) agenda_.release();
  service.trace.reset();
  check_done(service);
}

void Services::check_done(Service& service) {
  if (service.until_done && !service.arrivals_open && service.unfinished == 0 && service.state != State::stopped)
    done_(service.request);
}

void Services::arrive(Service& service, double input) {
  if (service.state == State::stopped) return;
  if (++in_flight_ > limits::invocations_in_flight) {
    throw InputError(
        service.plan->where,
        fmt::format(
            "more than the limit of {} invocations are waiting or running at {:g} s; add workers or limit the queue",
            limits::invocations_in_flight, agenda_.now()));
  }
  const std::size_t number = service.arrived++;
  Ticket ticket{
      &service, service.request, 0, 0, number, agenda_.now(), agenda_.now(), input, service.draws.child(number)};
  if (input < 0) {
    Random random = ticket.random;
    ticket.input = service.layout->application->load.input.draw(random);
  }
  ++service.unfinished;
  agenda_.hold();
  if (service.plan->kind != Kind::closed_loop) plan_arrival(service);
  submit(ticket);
}

std::uint32_t Services::dispatch(Service& service, const Ticket& ticket) {
  const Application& application = *service.layout->application;
  SmallVector<ReplicaLoad, 8> loads;
  for (std::size_t i = 0; i < application.serving.replicas; ++i) {
    Service::Replica& replica = service.replicas[i];
    const std::size_t invocations = replica.busy + replica.queue.size();
    if (invocations == 0 || replica.backlog_end < agenda_.now()) replica.backlog_end = agenda_.now();
    loads.push_back({invocations, (invocations < application.serving.workers ? agenda_.now() : replica.backlog_end) +
                                      service.layout->replicas[i].predicted});
  }
  const std::size_t chosen =
      scenario_.policies.dispatch[application.family]->choose({loads.data(), loads.size()}, ticket.number);
  if (chosen >= loads.size())
    throw std::runtime_error(
        fmt::format("the dispatch policy chose a replica that request {} does not have", std::size_t{ticket.request}));
  service.replicas[chosen].backlog_end +=
      service.layout->replicas[chosen].predicted / static_cast<double>(application.serving.workers);
  return static_cast<std::uint32_t>(chosen);
}

void Services::submit(Ticket& ticket) {
  Service& service = *ticket.service;
  const Application& application = *service.layout->application;
  ticket.replica = application.serving.replicas > 1 ? dispatch(service, ticket) : 0;
  ticket.started = agenda_.now();
  Service::Replica& replica = service.replicas[ticket.replica];
  if (service.state == State::serving && replica.busy < application.serving.workers && replica.queue.empty()) {
    ++replica.busy;
    execution_.begin(ticket, service.layout);
  } else if (service.state == State::stopped) {
    conclude(ticket, *service.layout, Failure::deployment_ended);
  } else if (service.state == State::down) {
    conclude(ticket, *service.layout, Failure::unavailable);
  } else if (replica.queue.size() >= application.serving.queue) {
    conclude(ticket, *service.layout, Failure::queue_full);
  } else {
    replica.queue.push_back(ticket);
  }
}

void Services::start_waiting(Service& service) {
  for (Service::Replica& replica : service.replicas) {
    while (!replica.queue.empty() && service.state == State::serving &&
           replica.busy < service.layout->application->serving.workers) {
      Ticket ticket = replica.queue.front();
      replica.queue.pop_front();
      ticket.started = agenda_.now();
      ++replica.busy;
      execution_.begin(ticket, service.layout);
    }
  }
}

std::vector<Ticket> Services::take_waiting(Service& service) {
  std::vector<Ticket> tickets;
  for (Service::Replica& replica : service.replicas) {
    tickets.insert(tickets.end(), replica.queue.begin(), replica.queue.end());
    replica.queue.clear();
  }
  std::ranges::sort(tickets, {}, &Ticket::number);
  return tickets;
}

void Services::ended(const Ticket& ticket, const Layout& layout, Failure failure) {
  Service& service = *ticket.service;
  --service.replicas[ticket.replica].busy;
  if (!service.replicas[ticket.replica].queue.empty()) start_waiting(service);
  if (failure != Failure::hardware || service.state == State::stopped ||
      ticket.retries >= layout.application->serving.retries)
    return conclude(ticket, layout, failure);
  Ticket again = ticket;
  ++again.retries;
  ++retries_;
  submit(again);
}

void Services::conclude(const Ticket& ticket, const Layout& layout, Failure failure) {
  Service& service = *ticket.service;
  const double now = agenda_.now();
  const Layout::Replica& replica = layout.replicas[std::min<std::size_t>(ticket.replica, layout.replicas.size() - 1)];
  const bool over_limit =
      failure == Failure::none && now - ticket.arrived > service.max_response_time * (1 + 1e-9) + now * 1e-15;
  context_.observer.invocation_ended({ticket.request, service.declared, replica.site, replica.tier, ticket.replica,
                                      failure, over_limit, ticket.number, ticket.arrived, ticket.started, now,
                                      ticket.predicted});
  completed_ += failure == Failure::none ? 1 : 0;
  --in_flight_;
  --service.unfinished;
  agenda_.release();
  if (service.plan->kind == Kind::closed_loop && service.arrivals_open) {
    if (service.state == State::down || (failure == Failure::hardware && now == ticket.arrived))
      return park_client(service);
    if (now == ticket.arrived && service.plan->gap.mean() == 0 && service.plan->count == unlimited) {
      throw InputError(service.plan->where,
                       "an invocation ends in the instant in which it arrives, so this closed loop never advances; "
                       "give a think time");
    }
    plan_arrival(service);
  } else {
    check_done(service);
  }
}

/// Clients that wait for a repair, which may never come, do not hold the run.
void Services::park_client(Service& service) {
  ++service.idle_clients;
  idle_.insert(service.request);
  if (service.unfinished == 0 && service.planned == service.arrived && std::exchange(service.holds_run, false))
    agenda_.release();
}

void Services::wake_clients(Service& service) {
  if (idle_.erase(service.request) == 0) return;
  if (service.arrivals_open && !std::exchange(service.holds_run, true)) agenda_.hold();
  for (; service.idle_clients > 0; --service.idle_clients) plan_arrival(service);
}

void Services::wake_clients() {
  for (const RequestId id : std::set(idle_)) {
    if (services_[id]->state != State::down) wake_clients(*services_[id]);
  }
}

void Services::pause(RequestId request) {
  Service* service = find(request);
  if (service == nullptr) return;
  service->state = State::paused;
  ++service->pauses;
}

void Services::take_down(RequestId request) {
  Service* service = find(request);
  if (service == nullptr) return;
  service->state = State::down;
  for (Ticket& ticket : take_waiting(*service)) submit(ticket);
}

void Services::stop(RequestId request) {
  Service* service = find(request);
  if (service == nullptr || service->state == State::stopped) return;
  service->state = State::stopped;
  idle_.erase(request);
  close_arrivals(*service);
  for (Ticket& ticket : take_waiting(*service)) submit(ticket);
}

void Services::interrupt(const std::function<bool(RequestId, std::size_t)>& hit) {
  const auto is_hit = [&](const Ticket& ticket, const Layout& layout) {
    // An invocation may still be in a layout that its deployment has left.
    if (&layout == ticket.service->layout.get() && ticket.service->state != State::stopped)
      return hit(ticket.request, ticket.replica);
    const std::size_t count = layout.application->graph.instances.size();
    const Layout::Step* steps = layout.steps.data() + ticket.replica * count;
    return std::any_of(steps, steps + count, [&](const Layout::Step& step) {
      return step.device.valid() && !context_.health.up(step.device);
    });
  };
  execution_.abort(is_hit, Failure::hardware);
}

}  // namespace kumosim
