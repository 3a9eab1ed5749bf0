#include "engine/serving/serving.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kumosim {

Serving::Serving(const Ground& ground)
    : context_{ground, ground.scenario.platform, *this, ground.observer.wishes(), {}, {}} {}

void Serving::start(const Deployment& deployment, std::size_t replica, double loading) {
  const Workload& workload = context_.scenario.workload;
  if (workload.invocations_of(deployment.request).kind == InvocationPlan::Kind::none) return;
  services_.resize(workload.requests.size());
  std::unique_ptr<Service>& service = services_[deployment.request.id];
  const bool is_new = !service;
  if (is_new) service = std::make_unique<Service>(context_, deployment);
  service->dispatcher.start(replica, loading);
  if (is_new) service->clients.begin();
}

void Serving::move(RequestId request, std::size_t replica, double loading) {
  if (Service* service = find(request)) service->dispatcher.move(replica, loading);
}

void Serving::pause(RequestId request, std::size_t replica, double until) {
  if (Service* service = find(request)) service->dispatcher.server(replica)->pause(until);
}

void Serving::resume(RequestId request, std::size_t replica) {
  if (Service* service = find(request)) service->dispatcher.server(replica)->resume();
}

void Serving::close(RequestId request, std::size_t replica) {
  if (Service* service = find(request)) service->dispatcher.close(replica);
}

void Serving::lose_source(RequestId request, std::size_t replica) {
  if (Service* service = find(request)) service->dispatcher.server(replica)->lose_source();
}

void Serving::stop(RequestId request, std::size_t replica) {
  Service* service = find(request);
  if (service == nullptr) return;
  std::unique_ptr<ReplicaServer> server = service->dispatcher.remove(replica);
  if (!server->is_busy()) {
    ended_servers_.push_back(std::move(server));
    return free_soon();
  }
  server->give_up_room();
  if (server->is_paused()) server->resume();
  const ReplicaServer* key = server.get();
  leftovers_.emplace(key, std::move(server));
}

void Serving::end(RequestId request) {
  Service* service = find(request);
  if (service == nullptr) return;
  service->clients.stop();
  service->dispatcher.end();
  awaiting_repair_.erase(request);
  if (service->clients.unfinished() == 0) all_ended(request);
}

void Serving::drained(ReplicaServer& server) {
  auto leftover = leftovers_.extract(&server);
  if (leftover.empty()) return listener_->replica_drained();
  ended_servers_.push_back(std::move(leftover.mapped()));
  free_soon();
}

void Serving::all_ended(RequestId request) {
  const Service& service = *services_[request];
  if (!service.dispatcher.has_ended()) {
    // A load does not end because its next invocation would come too late; nobody could know that.
    if (!service.clients.is_cut_off() || context_.scenario.workload.requests[request].until_done)
      listener_->all_ended(request);
    return;
  }
  ended_services_.push_back(request);
  free_soon();
}

void Serving::free_soon() { context_.agenda.once(freeing_, Phase::last, Call::to<&Serving::free_ended>(this)); }

void Serving::free_ended() {
  ended_servers_.clear();
  for (const RequestId request : ended_services_) services_[request].reset();
  ended_services_.clear();
}

void Serving::interrupt() {
  std::vector<Attempt*> hit;
  for (Attempt& attempt : context_.attempts.all()) {
    if (attempt.server() != nullptr && attempt.is_hit()) hit.push_back(&attempt);
  }
  std::ranges::sort(hit, {}, [](const Attempt* attempt) {
    return std::pair<std::size_t, std::size_t>(attempt->server()->request(), attempt->invocation.number);
  });
  for (Attempt* attempt : hit) {
    // One that got its worker from an end in this very instant has not begun in earnest.
    if (attempt->invocation.started == context_.agenda.now()) {
      attempt->server()->displace(*attempt);
    } else {
      attempt->server()->fail(*attempt, Failure::hardware);
    }
  }
}

void Serving::wake() {
  std::erase_if(awaiting_repair_, [&](RequestId id) { return !services_[id]->dispatcher.awaits_repair(); });
  for (const RequestId request : awaiting_repair_) services_[request]->dispatcher.wake();
}

bool Serving::is_busy(RequestId request, std::size_t replica) const {
  const Service* service = find(request);
  const ReplicaServer* server = service != nullptr ? service->dispatcher.server(replica) : nullptr;
  return server != nullptr && server->is_busy();
}

bool Serving::has_unfinished(RequestId request) const {
  const Service* service = find(request);
  return service != nullptr && service->clients.unfinished() > 0;
}

bool Serving::awaits_repair() const {
  return std::ranges::any_of(awaiting_repair_, [&](RequestId id) { return services_[id]->dispatcher.awaits_repair(); });
}

void Serving::give_up() {
  // With nothing on the agenda, work in progress can only be waiting for a trace, itself or through a move.
  const bool may_be_stuck = context_.network.is_stalled();
  std::vector<Attempt*> stuck;
  for (Attempt& attempt : context_.attempts.all()) {
    if (attempt.server() != nullptr && may_be_stuck) stuck.push_back(&attempt);
  }
  for (const auto& service : services_) {
    if (service && may_be_stuck) service->dispatcher.close_all();
  }
  for (Attempt* attempt : stuck) attempt->server()->displace(*attempt);
  for (const auto& service : services_) {
    if (service) service->dispatcher.give_up();
  }
  if (context_.unfinished > 0) throw lost_track_of(fmt::format("{} invocations", context_.unfinished));
}

}  // namespace kumosim
