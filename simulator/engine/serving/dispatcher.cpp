#include "engine/serving/dispatcher.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/serving/origins.hpp"

namespace kumosim {

/// What the dispatch policy sees. A forecast is made only if it is asked for.
class Dispatcher::Choice final : public DispatchView {
public:
  Choice(const ServingContext& context, const Servers& servers, const Invocation& invocation, const Place& source)
      : DispatchView(context.load, invocation.number, invocation.origin_site.valid() ? invocation.origin() : source,
                     invocation.input, servers.size()),
        servers_(servers),
        invocation_(invocation) {}

  [[nodiscard]] SiteId site(std::size_t replica) const override { return servers_[replica]->site(); }
  [[nodiscard]] std::size_t invocations(std::size_t replica) const override { return servers_[replica]->invocations(); }
  [[nodiscard]] std::size_t runs_of_others(std::size_t replica) const override {
    return servers_[replica]->runs_of_others();
  }
  [[nodiscard]] double expected_finish(std::size_t replica) const override {
    has_forecast_ = true;
    return servers_[replica]->forecast(invocation_).finish;
  }
  [[nodiscard]] bool has_forecast() const { return has_forecast_; }

private:
  const Servers& servers_;
  const Invocation& invocation_;
  mutable bool has_forecast_ = false;
};

Dispatcher::Dispatcher(ServingContext& context, Clients& clients, const Deployment& deployment)
    : context_(context),
      clients_(clients),
      max_response_time_(deployment.request.max_response_time),
      request_(deployment.request.id),
      declared_(context.scenario.workload.asked_by(deployment.request).family),
      deployment_(deployment) {}

Dispatcher::~Dispatcher() {
  if (holding_) context_.agenda.cancel(holding_->retrying);
}

void Dispatcher::start(std::size_t replica, double loading) {
  servers_.resize(deployment_.placement.replicas.size());
  servers_[replica] = std::make_unique<ReplicaServer>(context_, *this, deployment_, replica, loading);
  follow(*servers_[replica]);
}

void Dispatcher::move(std::size_t replica, double loading) {
  servers_[replica]->move(deployment_, loading);
  follow(*servers_[replica]);
}

void Dispatcher::follow(const ReplicaServer& server) {
  application_ = &server.application();
  latest_ = {server.site(), server.tier(), server.index()};
  if (context_.scenario.workload.invocations_of(deployment_.request).has_origins())
    origins_ = std::make_unique<Origins>();
  if (awaits_repair()) wake();
}

void Dispatcher::refresh_origins() {
  if (!origins_ || !origins_->are_stale) return;
  origins_->are_stale = false;
  const InvocationPlan& plan = context_.scenario.workload.invocations_of(deployment_.request);
  origins_->places = origins_of(context_.platform, plan, deployment_.placement);
}

void Dispatcher::end() {
  has_ended_ = true;
  if (holds_any()) wake();
}

void Dispatcher::close(std::size_t replica) {
  for (const Invocation& invocation : servers_[replica]->close()) take_back(invocation, *servers_[replica], false);
}

std::unique_ptr<ReplicaServer> Dispatcher::remove(std::size_t replica) {
  close(replica);
  return std::move(servers_[replica]);
}

void Dispatcher::submit(Invocation& invocation) {
  ReplicaServer* server = choose(invocation);
  if (server == nullptr) return turn_away(invocation);
  if (!server->can_begin() && server->has_full_queue()) return conclude(invocation, server, Failure::queue_full);
  server->submit(invocation);
}

/// A new invocation finds the deployment down, or every place that it could come from cut off.
void Dispatcher::turn_away(Invocation& invocation) {
  if (!has_open_server()) return conclude(invocation, nullptr, Failure::unavailable);
  hold({invocation, latest_, application_->serving.retries, true});
}

/// Null if no replica can take it.
ReplicaServer* Dispatcher::choose(Invocation& invocation) {
  refresh_origins();
  if (servers_.size() == 1 && !has_origins()) {
    if (!servers_[0] || !servers_[0]->is_open()) return nullptr;
    servers_[0]->connections().follow_load(context_, deployment_, 0);
    return servers_[0].get();
  }
  const Servers servers = usable_servers(invocation);
  if (servers.empty()) return nullptr;
  const Choice choice(context_, servers, invocation, deployment_.request.source);
  std::size_t chosen = 0;
  if (servers_.size() > 1) chosen = context_.scenario.policies.dispatch[application_->family]->choose(choice);
  if (chosen >= servers.size()) {
    throw std::runtime_error(
        fmt::format("the dispatch policy chose a replica that request {} does not have", std::size_t{request_}));
  }
  ReplicaServer& server = *servers[chosen];
  server.connections().follow_load(context_, deployment_, server.index());
  invocation.expected_time = server.connections().predicted(invocation).unqueued;
  if (choice.has_forecast()) {
    const ReplicaServer::Forecast forecast = server.forecast(invocation);
    if (forecast.finish != infinity) invocation.expected_time = forecast.finish - forecast.start;
  }
  return &server;
}

/// Draws the invocation's origin, if there are several. Users turn to the next when theirs is cut off.
Dispatcher::Servers Dispatcher::usable_servers(Invocation& invocation) const {
  invocation.origin_site = {};
  if (!has_origins()) return servers_for(nullptr);
  const std::vector<Place>& places = origins_->places;
  const std::size_t first = invocation.origin_stream().below(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Place& origin = places[(first + i) % places.size()];
    if (!context_.health.up_or_none(origin.node)) continue;
    Servers servers = servers_for(&origin);
    if (servers.empty()) continue;
    invocation.origin_site = origin.site;
    invocation.origin_node = origin.node;
    return servers;
  }
  return {};
}

/// Those that are loading or paused count only if none is ready.
Dispatcher::Servers Dispatcher::servers_for(const Place* origin) const {
  Servers servers;
  bool are_ready = false;
  for (const auto& server : servers_) {
    if (!server || !server->is_open()) continue;
    if (origin != nullptr && !server->connections().is_reached_from(*origin)) continue;
    const bool is_ready = server->is_ready();
    if (is_ready && !are_ready) servers.clear();
    are_ready |= is_ready;
    if (is_ready == are_ready) servers.push_back(server.get());
  }
  return servers;
}

bool Dispatcher::has_open_server() const {
  return std::ranges::any_of(servers_, [](const auto& server) { return server && server->is_open(); });
}

void Dispatcher::take_back(const Invocation& invocation, const ReplicaServer& server, bool was_killed) {
  hold({invocation, {server.site(), server.tier(), server.index()}, server.application().serving.retries, was_killed});
}

Dispatcher::Holding& Dispatcher::holding() {
  if (!holding_) holding_ = std::make_unique<Holding>();
  return *holding_;
}

/// In the order of arrival.
std::vector<Dispatcher::Held> Dispatcher::take_held() {
  std::vector<Held> held;
  if (holding_) held.swap(holding_->held);
  std::ranges::sort(held, {}, [](const Held& one) { return one.invocation.number; });
  return held;
}

void Dispatcher::hold(const Held& held) {
  holding().held.push_back(held);
  wake();
}

void Dispatcher::wake() {
  context_.agenda.once(holding().retrying, Phase::retries, Call::to<&Dispatcher::retry_held>(this));
}

bool Dispatcher::awaits_repair() const { return holds_any() || clients_.has_parked(); }

void Dispatcher::retry_held() {
  for (Held& held : take_held()) retry(held);
  if (!clients_.has_parked() || has_ended_) return;
  Invocation probe;
  refresh_origins();
  if (!usable_servers(probe).empty()) clients_.wake();
}

/// Once admitted, an invocation is not turned away by a full queue.
void Dispatcher::retry(Held& held) {
  Invocation& invocation = held.invocation;
  const std::size_t allowed = held.retries_allowed;
  if (held.was_killed) {
    if (has_ended_ || invocation.retries >= allowed) return report(invocation, held.last, {}, Failure::hardware);
    ++invocation.retries;
  }
  if (has_ended_) return report(invocation, held.last, {}, Failure::deployment_ended);
  if (ReplicaServer* server = choose(invocation)) return server->submit(invocation);
  if (allowed == 0) return report(invocation, held.last, {}, Failure::unavailable);
  holding().held.push_back({invocation, held.last, allowed, false});
  context_.owner.awaits_repair(request_);
}

void Dispatcher::conclude(const Invocation& invocation, ReplicaServer* server, Failure failure) {
  if (server == nullptr) return report(invocation, latest_, {}, failure);
  report(invocation, {server->site(), server->tier(), server->index()}, server->connections().predicted(invocation),
         failure);
}

void Dispatcher::report(const Invocation& invocation, Whereabouts where, const Prediction& predicted, Failure failure) {
  const double now = context_.agenda.now();
  const double allowed = max_response_time_ * (1 + 1e-9) + rounding_at(now);
  const bool over_limit = failure == Failure::none && now - invocation.arrived > allowed;
  context_.observer.invocation_ended({request_, declared_, where.site, where.tier, where.replica, invocation.retries,
                                      failure, over_limit, invocation.in_window, predicted.is_estimate,
                                      invocation.number, invocation.arrived, invocation.started, now,
                                      predicted.response_time});
  clients_.answer(invocation, failure);
}

void Dispatcher::close_all() {
  for (std::size_t replica = 0; replica < servers_.size(); ++replica) {
    if (servers_[replica]) close(replica);
  }
}

void Dispatcher::give_up() {
  for (const Held& held : take_held()) report(held.invocation, held.last, {}, Failure::unfinished);
}

}  // namespace kumosim
