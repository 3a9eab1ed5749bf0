#include "engine/control/following.hpp"

#include "engine/control/open_replica.hpp"
#include "engine/control/verification.hpp"
#include "policy/rearranging/terms.hpp"

namespace kumosim {

std::vector<Following::ReplicaKey> Following::find_strays(const std::set<RequestId>& deployments) const {
  const Planner& planner = context_.cluster.view().planner;
  std::vector<ReplicaKey> strays;
  for (const RequestId id : deployments) {
    const Deployment& deployment = context_.cluster[id];
    if (!deployment.outside_limits || deployment.is_moving()) continue;
    for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
      if (!deployment.replicas[replica].is_working()) continue;
      if (!planner.is_at_source(deployment.request, deployment.placement.replicas[replica]))
        strays.emplace_back(id, replica);
    }
  }
  return strays;
}

/// A move that was called off, as for lack of a way for its state, is not made again in the same instant.
bool Following::has_just_tried(RequestId id) const {
  const auto last = last_tries_.find(id);
  return last != last_tries_.end() && last->second == context_.agenda.now();
}

void Following::follow(const std::set<RequestId>& deployments) {
  Cluster& cluster = context_.cluster;
  const std::vector<ReplicaKey> strays = find_strays(deployments);
  if (strays.empty()) return;
  Ledger room = migrations_.ledger_afterwards();
  for (const auto& [id, replica] : strays) room.release(cluster.claims_of(id, replica));
  std::vector<Move> moves;
  std::vector<ReplicaKey> stopping;
  for (const auto& [id, replica] : strays) {
    const OpenReplica open(cluster.view().with(room), id, replica);
    std::optional<Placement> found;
    if (!has_just_tried(id)) found = ask_placement_policy(context_.scenario, open.request(), open.view());
    if (!found) {
      stopping.emplace_back(id, replica);
      continue;
    }
    room.reserve(found->claims);
    if (moves.empty() || moves.back().request != id) moves.push_back({id, cluster[id].placement});
    Placement& target = moves.back().to;
    target.site = found->site;
    target.hops = found->hops;
    target.replicas[replica] = std::move(found->replicas[0]);
  }
  for (const auto& [id, replica] : stopping) {
    cluster.apply(change::Stop{id, replica});
    stranded_[id].insert(replica);
  }
  submit(std::move(moves));
}

bool Following::fetch_state(RequestId id, std::size_t replica, const Replica& to) {
  const auto stranded = stranded_.find(id);
  if (stranded == stranded_.end() || !stranded->second.contains(replica)) return false;
  const Deployment& deployment = context_.cluster[id];
  const Replica& old = deployment.placement.replicas[replica];
  const Health& health = context_.cluster.view().planner.health();
  const bool has_state = !state_copies(context_.application_of(id), old, to).empty() && health.works(old);
  if (!has_state || has_just_tried(id)) return false;
  if (deployment.is_moving()) return true;  // it has its turn when that move is over
  std::vector<Move> moves{{id, deployment.placement}};
  moves[0].to.replicas[replica] = to;
  submit(std::move(moves));
  return true;
}

void Following::submit(std::vector<Move> moves) {
  for (Move& move : moves) context_.cluster.view().assess(move);
  assess_together(moves, context_.cluster.view());
  std::vector<RequestId> movers;
  movers.reserve(moves.size());
  for (const Move& move : moves) movers.push_back(move.request);
  migrations_.submit(std::move(moves), "outside limits", 0);
  for (const RequestId id : movers) {
    if (context_.cluster[id].is_moving()) last_tries_[id] = context_.agenda.now();
  }
}

void Following::note(const Deployment& deployment) {
  const RequestId id = deployment.request.id;
  if (deployment.has_left()) last_tries_.erase(id);
  const auto stranded = stranded_.find(id);
  if (stranded == stranded_.end()) return;
  std::erase_if(stranded->second, [&](std::size_t replica) {
    return replica >= deployment.replicas.size() || deployment.replicas[replica].is_working();
  });
  if (deployment.has_left() || stranded->second.empty()) stranded_.erase(stranded);
}

}  // namespace kumosim
