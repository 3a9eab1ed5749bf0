#include "engine/control/verification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "policy/placement.hpp"

namespace kumosim {
namespace {

[[noreturn]] void refuse(std::string_view policy, RequestId id, std::string_view cause) {
  throw std::runtime_error(
      fmt::format("the {} policy made a bad decision for request {}: {}", policy, std::size_t{id}, cause));
}

std::string exceeds(const Platform& platform, ResourceId resource) {
  std::string name = "a slot of a fabric";
  if (const DeviceId device = platform.resources.device(resource); device.valid()) name = name_of(platform, device);
  if (const ChannelId channel = platform.resources.channel(resource); channel.valid())
    name = name_of(platform, Platform::link_of(channel));
  return "it exceeds the capacity of " + name;
}

/// What is wrong with its devices or routes, if anything.
std::string fault_in(const Replica& replica, const TaskGraph& graph, const ClusterView& cluster) {
  const Platform& platform = cluster.platform();
  if (replica.bindings.size() != graph.instances.size()) return "it does not give every task a device";
  for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
    const Binding& binding = replica.bindings[instance];
    const Task& task = graph.task_of(instance);
    if (task.spare && !binding.device.valid()) continue;
    if (binding.device >= platform.devices.size() || binding.variant >= task.variants.size() ||
        !demand_of(platform, task, binding).runs) {
      return fmt::format("task {} cannot run on the device that it was given", task.name.text);
    }
    if (!cluster.planner.health().up(binding.device)) return name_of(platform, binding.device) + " is down";
  }
  if (replica.routes.size() != graph.connections.size()) return "it does not give every flow a route";
  return cluster.planner.health().works(replica) ? "" : "one of its routes is down";
}

void verify_shape(const Request& request, Placement& placement, const ClusterView& cluster, std::string_view policy) {
  const Application& application = cluster.workload().application_of(request);
  const std::size_t replicas = cluster.vacancy != nullptr ? 1 : application.serving.replicas;
  if (placement.replicas.size() != replicas || placement.site >= cluster.platform().sites.size())
    refuse(policy, request.id, "it does not give every task a device");
  for (const Replica& replica : placement.replicas) {
    const std::string fault = fault_in(replica, application.graph, cluster);
    if (!fault.empty()) refuse(policy, request.id, fault);
  }
  const auto shares = [&](const Replica& replica) {
    return shares_a_part(cluster.platform(), application.graph, replica);
  };
  if (request.max_response_time == infinity && std::ranges::any_of(placement.replicas, shares)) {
    // It will be predicted beside the others when it starts or moves.
    Assessment(cluster.platform(), cluster.workload(), request).fill_in_price(placement);
    return;
  }
  // What others offer changes until it starts, so only its own load can show that it breaks its limits.
  cluster.planner.assess(request, cluster.planner.empty_ledger(), placement);
}

void verify_capacity(const std::vector<Move>& moves, const ClusterView& cluster, std::string_view policy) {
  const Ledger& ledger = cluster.ledger;
  // Room that is promised to moves under way may be overdrawn already; a decision must only not make that worse.
  std::unordered_map<std::size_t, Amount> free;
  const auto free_of = [&](ResourceId resource) -> Amount& {
    const Amount now = ledger.free(resource);
    return free.try_emplace(resource, ledger.is_slot_word(resource) ? now : std::max<Amount>(now, 0)).first->second;
  };
  for (const Move& move : moves) {
    for (const auto& [resource, amount] : cluster.deployments[move.request].placement.claims) {
      Amount& left = free_of(resource);
      left = ledger.is_slot_word(resource) ? left | amount : left + amount;
    }
  }
  for (const Move& move : moves) {
    for (const auto& [resource, amount] : move.to.claims) {
      Amount& left = free_of(resource);
      const bool fits = ledger.is_slot_word(resource) ? (left & amount) == amount : left >= amount;
      if (!fits) refuse(policy, move.request, exceeds(cluster.platform(), resource));
      left = ledger.is_slot_word(resource) ? left & ~amount : left - amount;
    }
  }
}

}  // namespace

void verify_running(const std::vector<Move>& moves, const ClusterView& cluster, std::string_view policy) {
  for (const Move& move : moves) {
    if (move.request < cluster.deployments.size() && cluster.deployments[move.request].is_movable()) continue;
    throw std::runtime_error(
        fmt::format("the {} policy moved request {}, which is not running", policy, std::size_t{move.request}));
  }
}

void verify(std::vector<Move>& moves, const ClusterView& cluster, std::string_view policy) {
  std::set<RequestId> seen;
  for (Move& move : moves) {
    if (move.request >= cluster.deployments.size()) refuse(policy, move.request, "there is no such request");
    const Deployment& deployment = cluster.deployments[move.request];
    const bool is_new = deployment.status <= Status::waiting;
    const bool is_repeated = !seen.insert(move.request).second;
    if (is_repeated || !(is_new || deployment.is_movable())) refuse(policy, move.request, "it cannot be moved now");
    verify_shape(deployment.request, move.to, cluster, policy);
    const bool stays = !is_new && !move.to.is_move_from(deployment.placement, cluster.platform());
    if (!stays && !deployment.request.accepts(move.to.metrics))
      refuse(policy, move.request, "it breaks the request's limits");
  }
  verify_capacity(moves, cluster, policy);
}

void verify(const Request& request, Placement& placement, const ClusterView& cluster, std::string_view policy) {
  verify_shape(request, placement, cluster, policy);
  if (!request.accepts(placement.metrics)) refuse(policy, request.id, "it breaks the request's limits");
  for (const Claim& claim : placement.claims) {
    if (!cluster.ledger.fits(claim)) refuse(policy, request.id, exceeds(cluster.platform(), claim.resource));
  }
}

std::optional<Placement> ask_placement_policy(const Scenario& scenario, const Request& request,
                                              const ClusterView& view) {
  std::optional<Placement> placement = scenario.policies.placement->place(request, view).placement;
  if (placement) verify(request, *placement, view);
  return placement;
}

}  // namespace kumosim
