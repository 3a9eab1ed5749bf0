#include "engine/control/cluster.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/assessment.hpp"
#include "model/prediction.hpp"

namespace kumosim {
namespace {

std::string resource_name(const Platform& platform, ResourceId resource) {
  if (const DeviceId device = platform.resources.device(resource); device.valid()) return name_of(platform, device);
  if (platform.resources.is_slot_word(resource)) return "a slot of a fabric";
  return name_of(platform, Platform::link_of(platform.resources.channel(resource)));
}

}  // namespace

Cluster::Cluster(const Scenario& scenario, const Planner& planner, const Execution::Context& context,
                 Services& services, Outcome& outcome)
    : scenario_(scenario),
      planner_(planner),
      agenda_(context.agenda),
      network_(context.network),
      observer_(context.observer),
      services_(services),
      outcome_(outcome),
      random_(scenario.settings.seed, "policies"),
      ledger_(planner.empty_ledger()),
      accounts_(scenario.workload.requests.size()) {
  outcome.requests.resize(scenario.workload.requests.size());
  outcome.deployments.reserve(scenario.workload.requests.size());
  for (const Request& request : scenario.workload.requests) outcome.deployments.emplace_back().request = request;
}

void Cluster::verify_shape(const Request& request, Placement& placement) const {
  const Platform& platform = scenario_.platform;
  const Application& application = scenario_.workload.application_of(request);
  if (placement.replicas.size() != application.serving.replicas || placement.site >= platform.sites.size())
    throw ValueError("it does not give every task a device");
  for (const Replica& replica : placement.replicas) {
    if (replica.bindings.size() != application.graph.instances.size())
      throw ValueError("it does not give every task a device");
    for (std::size_t i = 0; i < replica.bindings.size(); ++i) {
      const Binding& binding = replica.bindings[i];
      const Task& task = application.task_of(i);
      if (task.spare && !binding.device.valid()) continue;
      if (binding.device >= platform.devices.size() || binding.variant >= task.variants.size() ||
          !demand_of(platform, task, binding).runs) {
        throw ValueError(fmt::format("task {} cannot run on the device that it was given", task.name.text));
      }
      if (!planner_.health().up(binding.device)) throw ValueError(name_of(platform, binding.device) + " is down");
    }
    if (replica.routes.size() != application.graph.connections.size())
      throw ValueError("it does not give every flow a route");
  }
  assess(platform, application, request, placement);
}

void Cluster::verify(std::vector<Move>& moves, std::string_view policy) {
  const auto refuse = [&](RequestId id, std::string_view cause) {
    throw std::runtime_error(
        fmt::format("the {} policy made a bad decision for request {}: {}", policy, std::size_t{id}, cause));
  };
  const auto holds = [&](const Move& move) { return (*this)[move.request].status == Status::running; };
  std::set<RequestId> seen;
  for (Move& move : moves) {
    if (move.request >= accounts_.size()) refuse(move.request, "there is no such request");
    const Deployment& deployment = (*this)[move.request];
    if (deployment.moving || deployment.status > Status::down ||
        (moves.size() > 1 && !seen.insert(move.request).second))
      refuse(move.request, "it cannot be moved now");
    try {
      verify_shape(deployment.request, move.to);
    } catch (const ValueError& failure) {
      refuse(move.request, failure.what());
    }
    const bool stays = holds(move) && !move.to.is_move_from(deployment.placement, scenario_.platform);
    if (!stays && !deployment.request.accepts(move.to.metrics)) refuse(move.request, "it breaks the request's limits");
  }
  // Room that is promised to moves under way may be overdrawn already; a decision must only not make that worse.
  std::map<std::size_t, Amount> floors;
  for (const Move& move : moves) {
    if (!holds(move)) continue;
    for (const Claim& claim : (*this)[move.request].placement.claims) {
      if (!ledger_.is_slot_word(claim.resource) && ledger_.free(claim.resource) < 0)
        floors.try_emplace(claim.resource, ledger_.free(claim.resource));
    }
    ledger_.release((*this)[move.request].placement.claims);
  }
  for (const Move& move : moves) {
    for (const Claim& claim : move.to.claims) {
      const auto floor = floors.find(claim.resource);
      if (ledger_.fits({claim.resource, claim.amount + (floor == floors.end() ? 0 : floor->second)})) continue;
      refuse(move.request, "it exceeds the capacity of " + resource_name(scenario_.platform, claim.resource));
    }
    ledger_.reserve(move.to.claims);
  }
  for (const Move& move : moves) ledger_.release(move.to.claims);
  for (const Move& move : moves) {
    if (holds(move)) ledger_.reserve((*this)[move.request].placement.claims);
  }
}

Placement Cluster::verified(RequestId id, Placement placement) {
  std::vector<Move> moves{{id, std::move(placement)}};
  verify(moves, PlacementPolicy::kind);
  return std::move(moves[0].to);
}

void Cluster::account(RequestId id) {
  Account& account = accounts_[id];
  const Deployment& deployment = (*this)[id];
  RequestOutcome& outcome = outcome_.requests[id];
  const double now = agenda_.now();
  const double from = std::max(std::exchange(account.since, now), scenario_.settings.warm_up);
  if (from >= now) return;
  const bool running = deployment.status == Status::running;
  const double down = running ? std::clamp(account.suspended_until, from, now) - from : now - from;
  outcome.time_down += down;
  outcome.time_up += now - from - down;
  if (!running) return;
  outcome.bill += deployment.placement.metrics.price * (now - from) / seconds_per_month;
  if (!deployment.request.accepts(deployment.placement.metrics)) outcome.time_outside_limits += now - from;
}

void Cluster::admit(RequestId id, const Placement& placement) {
  Deployment& deployment = (*this)[id];
  RequestOutcome& outcome = outcome_.requests[id];
  outcome.placed_at = accounts_[id].since = agenda_.now();
  outcome.initial = placement.metrics;
  outcome.initial_site = placement.site;
  deployment.status = Status::down;
  deployment.expected_end = agenda_.now() + deployment.request.estimate;
  accounts_[id].position = running_.insert(running_.end(), id);
}

void Cluster::occupy(RequestId id, Placement placement, double delay) {
  Deployment& deployment = (*this)[id];
  account(id);
  deployment.status = Status::running;
  deployment.placement = std::move(placement);
  ledger_.reserve(deployment.placement.claims);
  network_.reserve(deployment.placement.claims, +1);
  observer_.reserved(agenda_.now(), deployment.placement.claims, +1);
  if (scenario_.policies.queue->lets_wait()) expected_ends_.emplace(deployment.expected_end, id);
  services_.deploy(deployment, agenda_.now() + delay);
}

void Cluster::vacate(RequestId id) {
  Deployment& deployment = (*this)[id];
  account(id);
  if (std::exchange(deployment.status, Status::down) != Status::running) return;
  ledger_.release(deployment.placement.claims);
  network_.reserve(deployment.placement.claims, -1);
  observer_.reserved(agenda_.now(), deployment.placement.claims, -1);
  expected_ends_.erase({deployment.expected_end, id});
}

void Cluster::remove(RequestId id, Status status) {
  vacate(id);
  (*this)[id].status = status;
  outcome_.requests[id].ended_at = agenda_.now();
  running_.erase(accounts_[id].position);
  services_.stop(id);
}

void Cluster::suspend(RequestId id, double duration) {
  account(id);
  accounts_[id].suspended_until = agenda_.now() + duration;
}

void Cluster::settle_accounts() {
  for (const RequestId id : running_) account(id);
}

}  // namespace kumosim
