#include "policy/rearranging/trial.hpp"

#include <algorithm>

namespace kumosim {
namespace {

/// The gauges of the part whose tenants feel a claim, if any.
std::optional<Gauges> gauges_touched(const Platform& platform, ResourceId resource) {
  if (!ResourceIds::is_gauge(resource)) {
    const ChannelId reserved = platform.resources.channel(resource);
    return reserved.valid() ? std::optional(ResourceIds::gauges_of(reserved)) : std::nullopt;
  }
  const DeviceId device = ResourceIds::gauged_device(resource);
  return device.valid() ? ResourceIds::gauges_of(device)
                        : ResourceIds::gauges_of(ResourceIds::gauged_channel(resource));
}

}  // namespace

bool Trial::meet_others(const std::vector<Move>& moves, const ClusterView& cluster) {
  const auto is_felt = [&](const Claim& claim) {
    const std::optional<Gauges> gauges = gauges_touched(cluster.platform(), claim.resource);
    return gauges && cluster.ledger.busy_share(*gauges) > 0;
  };
  return std::ranges::any_of(moves, [&](const Move& move) {
    return cluster.shares_a_part(move.request, move.to) || std::ranges::any_of(move.to.claims, is_felt);
  });
}

const Placement& Trial::placement_of(RequestId id) const {
  const auto moved = moved_.find(id);
  return moved != moved_.end() ? moved->second : cluster_.deployments[id].placement;
}

std::set<ResourceId> Trial::shared_parts(RequestId id, const Placement& placement) const {
  const Platform& platform = cluster_.platform();
  const TaskGraph& graph = cluster_.workload().application_of(cluster_.deployments[id].request).graph;
  std::set<ResourceId> parts;
  for (const Replica& replica : placement.replicas) {
    for (const Binding& binding : replica.bindings) {
      if (binding.device.valid() && platform.type_of(binding.device).sharing != Sharing::reserved)
        parts.insert(ResourceIds::gauges_of(binding.device).load);
    }
    for (std::size_t connection = 0; connection < replica.routes.size(); ++connection) {
      if (!is_shared_connection(platform, graph, replica, connection)) continue;
      for (const ChannelId channel : replica.routes[connection]) {
        const bool is_limited = platform.type_of(channel).rate() != infinity;
        if (is_limited) parts.insert(ResourceIds::gauges_of(platform.medium_of(channel)).load);
      }
    }
  }
  return parts;
}

void Trial::note_tenant(RequestId id, const Placement& placement) {
  for (const ResourceId part : shared_parts(id, placement)) tenants_.value()[part].insert(id);
}

void Trial::index_tenants() {
  if (tenants_) return;
  tenants_.emplace();
  for (const RequestId id : cluster_.running) {
    if (cluster_.deployments[id].status == Status::running) note_tenant(id, placement_of(id));
  }
}

std::set<RequestId> Trial::neighbours_of(const Claims& claims) {
  index_tenants();
  std::set<RequestId> neighbours;
  for (const Claim& claim : claims) {
    const std::optional<Gauges> gauges = gauges_touched(cluster_.platform(), claim.resource);
    const auto tenants = gauges ? tenants_.value().find(gauges->load) : tenants_.value().end();
    if (tenants != tenants_.value().end()) neighbours.insert(tenants->second.begin(), tenants->second.end());
  }
  return neighbours;
}

Best Trial::best_beside_others(RequestId id, const Claims& extra) {
  const Deployment& deployment = cluster_.deployments[id];
  const Claims& own = placement_of(id).claims;
  work_ -= static_cast<double>(cluster_.workload().application_of(deployment.request).instance_count());
  ledger_.release(own);
  ledger_.reserve(extra);
  Best best = best_for({&deployment.request, &deployment.placement, 0}, terms_, cluster_.planner, ledger_);
  ledger_.release(extra);
  ledger_.reserve(own);
  return best;
}

void Trial::make(const std::vector<Move>& moves) {
  for (const Move& move : moves) ledger_.release(placement_of(move.request).claims);
  for (const Move& move : moves) {
    ledger_.reserve(move.to.claims);
    if (tenants_) note_tenant(move.request, move.to);
    moved_[move.request] = move.to;
    if (move.to.replicas == cluster_.deployments[move.request].placement.replicas) moved_.erase(move.request);
  }
}

Metrics Trial::metrics_of(RequestId id) const {
  const Placement& placement = placement_of(id);
  Assessment assessment(cluster_.platform(), cluster_.workload(), cluster_.deployments[id].request);
  const Surroundings surroundings = assessment.surroundings(ledger_, placement.claims, placement.claims);
  for (const Replica& replica : placement.replicas) assessment.add_metrics(replica, surroundings);
  return assessment.metrics();
}

/// Each is asked about before anything changes for it, so that its first metrics are those of today.
Trial::Costs Trial::cost_of(const std::set<RequestId>& affected) {
  Costs costs;
  for (const RequestId id : affected) {
    const Deployment& deployment = cluster_.deployments[id];
    const Metrics now = metrics_of(id);
    const Metrics& before = before_.try_emplace(id, now).first->second;
    const bool has_moved = moved_.contains(id);
    const std::size_t tasks = has_moved ? moved_.at(id).count_moved(deployment.placement, cluster_.platform()) : 0;
    double cost = terms_.of_metrics(cluster_.objective(deployment.request), before, now);
    if ((tasks > 0 || deployment.request.accepts(before)) && !deployment.request.accepts(now)) cost = infinity;
    if (has_moved) {
      cost += terms_.of_moving(tasks);
      costs.of_movers += cost;
    }
    costs.of_all += cost;
    work_ -= static_cast<double>(cluster_.workload().application_of(deployment.request).instance_count());
  }
  return costs;
}

bool Trial::try_moves(const std::vector<Move>& moves) {
  std::set<RequestId> affected;
  std::vector<Move> back;
  for (const Move& move : moves) {
    back.push_back({move.request, placement_of(move.request)});
    affected.insert(move.request);
    affected.merge(neighbours_of(back.back().to.claims));
    affected.merge(neighbours_of(move.to.claims));
  }
  const Costs before = cost_of(affected);
  make(moves);
  const Costs after = cost_of(affected);
  if (after.of_all < before.of_all - 1e-9 && after.of_movers < before.of_movers - 1e-9) return true;
  make(back);
  return false;
}

std::vector<Move> Trial::moves() const {
  std::vector<Move> moves;
  for (const auto& [id, placement] : moved_) {
    moves.push_back({id, placement});
    moves.back().to.metrics = metrics_of(id);
  }
  return moves;
}

}  // namespace kumosim
