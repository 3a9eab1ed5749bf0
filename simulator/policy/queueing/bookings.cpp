#include "policy/queueing/bookings.hpp"

#include "core/instants.hpp"
#include "policy/queueing/soonest.hpp"

namespace kumosim {

Booking Booker::open(const Queue& queue, const Waiting& job) {
  const Request& request = queue.request_of(job);
  const ApplicationId asked = planner_.workload().requests[job.id].application;
  Known& known = fixed_[asked];
  if (!known.is_known) known = {true, calendar_.lots().fixed_amounts(planner_.workload().applications[asked])};
  if (!known.fixed) return {job, nullptr, infinity, 0, false, std::make_unique<Booking::Plan>()};
  const double stay = known.fixed->loading + request.estimate / known.fixed->pace;
  return {job, &known.fixed->amounts, infinity, length_of(stay), true, nullptr};
}

void Booker::hold(const Booking& booking, int sign) {
  if (booking.start != infinity) calendar_.book(*booking.amounts, booking.start, booking.start + booking.length, sign);
}

/// For one that has been lifted.
void Booker::release(const Booking& booking) {
  if (booking.start != infinity)
    calendar_.note_release(*booking.amounts, booking.start, booking.start + booking.length);
}

void Booker::settle(Booking& booking, double start, Fit fit) {
  Booking::Plan& plan = *booking.plan;
  plan.amounts = calendar_.lots().amounts_of(fit.placement.claims);
  booking.amounts = &plan.amounts;
  booking.start = start;
  booking.length = length_of(fit.stay);
  plan.fit = std::move(fit);
}

void Booker::cancel(Booking& booking) {
  if (booking.start == infinity) return;
  hold(booking, -1);
  release(booking);
  booking.start = infinity;
}

/// The speeds at which it could go.
std::set<double, std::greater<>> Booker::paces_of(const Request& request) const {
  const Platform& platform = planner_.platform();
  std::set<double, std::greater<>> paces;
  const Application& asked = planner_.workload().asked_by(request);
  const auto add = [&](const Application& application) {
    for (const Task& task : application.graph.tasks) {
      for (const Variant& variant : task.variants) {
        for (std::size_t type = 0; type < variant.demands.size(); ++type) {
          if (variant.demands[type].runs) paces.insert(request.is_job ? platform.device_types[type]->speed : 1);
        }
      }
    }
  };
  add(asked);
  if (asked.serving.fallback_id.valid()) add(planner_.workload().applications[asked.serving.fallback_id]);
  return paces;
}

/// A job's stay depends on its devices, so the fastest are tried first, with the shortest window.
std::optional<Fit> Booker::fit_at(Queue& queue, const Waiting& job, double time) {
  const ClusterView cluster = queue.cluster();
  const Request& request = queue.request_of(job);
  const bool is_now = !is_before(cluster.now, time);
  const auto paces = paces_of(request);
  for (const double pace : paces) {
    for (double length = length_of(request.estimate / pace);;) {
      const Ledger room = calendar_.window(is_now ? cluster.ledger : planner_.empty_ledger(), time, time + length,
                                           pace == *paces.rbegin() ? 0 : pace);
      std::optional<Fit> fit = is_now ? queue.offer(job, room) : queue.suppose(job, room);
      if (queue.has_left(job)) return {};
      if (!fit) break;
      if (!is_before(time + length, time + fit->stay)) return fit;
      length = fit->stay;  // with the time to load its devices
    }
  }
  return {};
}

void Booker::search(Queue& queue, Booking& booking, double now) {
  Booking::Plan& plan = *booking.plan;
  if (plan.tried_at == calendar_.version() || !is_before(now, booking.start)) return;
  hold(booking, -1);
  const Workload& workload = planner_.workload();
  Request request = queue.request_of(booking.job);
  std::vector<Soonest> ways;
  std::deque<Request> forms;
  for (const ApplicationId id :
       {workload.requests[request.id].application, workload.asked_by(request).serving.fallback_id}) {
    request.application = id;
    if (id.valid()) ways.emplace_back(planner_, calendar_, forms.emplace_back(request), booking.start, plan.tried_at);
  }
  const auto soonest_from = [&](double time) {
    double first = booking.start;
    for (Soonest& way : ways) first = std::min(first, way.from(time));
    return first;
  };
  bool was_hindered = false;  // by something that Soonest does not know of
  for (double time = soonest_from(now); is_before(time, booking.start);
       time = soonest_from(calendar_.next_rise(time))) {
    if (std::optional<Fit> fit = fit_at(queue, booking.job, time)) {
      release(booking);
      settle(booking, time, std::move(*fit));
      break;
    }
    was_hindered = true;
    if (queue.has_left(booking.job)) break;
  }
  hold(booking, +1);
  plan.tried_at = was_hindered ? 0 : calendar_.version();
  if (queue.has_left(booking.job)) cancel(booking);
}

void Booker::advance(Queue& queue, Booking& booking, double now, const Booking* last) {
  if (!booking.is_fixed) return search(queue, booking, now);
  // Jobs often come in like batches, and none fits before the one that has just been tried.
  const bool is_like_last = last != nullptr && last->amounts == booking.amounts && last->length == booking.length &&
                            last->start <= booking.start && last->start != infinity;
  const double from = is_like_last ? std::max(now, last->start) : now;
  if (!is_before(from, booking.start)) return;
  const double start = calendar_.earlier(*booking.amounts, from, booking.length, booking.start);
  if (start == booking.start) return;
  if (booking.start == infinity) {
    calendar_.book(*booking.amounts, start, start + booking.length, +1);
  } else {
    calendar_.pull(*booking.amounts, booking.start, start, booking.length);
  }
  booking.start = start;
}

void Booker::squeeze_in(Queue& queue, Booking& booking, std::span<Booking> others) {
  const ClusterView cluster = queue.cluster();
  if (booking.is_fixed || !is_before(cluster.now, booking.start) || queue.has_left(booking.job)) return;
  std::optional<Fit> fit = queue.suppose(booking.job, cluster.ledger);
  const auto has_circuits = [](const Replica& replica) { return !replica.circuits.empty(); };
  if (!fit || std::ranges::any_of(fit->placement.replicas, has_circuits)) return;
  const Claims amounts = calendar_.lots().amounts_of(fit->placement.claims);
  const double end = cluster.now + length_of(fit->stay);
  const auto is_wanted = [&](const Claim& claim) { return amount_of(amounts, claim.resource) != 0; };
  std::vector<Booking*> lifted{&booking};
  for (Booking& other : others) {
    if (!other.is_fixed && is_before(other.start, end) && std::ranges::any_of(*other.amounts, is_wanted))
      lifted.push_back(&other);
  }
  for (const Booking* one : lifted) hold(*one, -1);

  std::vector<Booking> anew;
  if (!calendar_.fits(amounts, cluster.now, end)) fit.reset();
  while (fit) {
    const Booking& old = *lifted[anew.size()];
    const double start = anew.empty() ? cluster.now : old.start;
    settle(anew.emplace_back(open(queue, old.job)), start, std::move(*fit));
    hold(anew.back(), +1);
    if (anew.size() == lifted.size()) break;
    const Booking& next = *lifted[anew.size()];
    fit = is_before(cluster.now, next.start) ? fit_at(queue, next.job, next.start) : std::nullopt;
  }
  if (anew.size() < lifted.size()) {
    for (const Booking& one : anew) hold(one, -1);
    for (const Booking* one : lifted) hold(*one, +1);
    return;
  }
  for (std::size_t i = 0; i < lifted.size(); ++i) {
    release(*lifted[i]);
    *lifted[i] = std::move(anew[i]);
  }
}

bool Booker::start(Queue& queue, Booking& booking) {
  const ClusterView cluster = queue.cluster();
  hold(booking, -1);
  std::optional<Fit> fit;
  const auto is_counted = [&](const Claim& claim) { return calendar_.lots().lot_of(claim.resource) != nullptr; };
  const bool is_named = !booking.is_fixed && std::ranges::none_of(*booking.amounts, is_counted) &&
                        cluster.ledger.fits(booking.plan->fit.placement.claims);
  if (booking.is_fixed) {
    fit = queue.offer(booking.job, cluster.ledger);
  } else if (is_named) {
    fit = std::move(booking.plan->fit);
  } else {
    fit = fit_at(queue, booking.job, cluster.now);
  }
  const bool is_as_booked = fit && (booking.is_fixed || is_named);
  if (!is_as_booked) release(booking);
  booking.start = infinity;
  if (booking.plan) booking.plan->tried_at = 0;
  if (fit) queue.start(booking.job, std::move(*fit));
  return fit.has_value();
}

}  // namespace kumosim
