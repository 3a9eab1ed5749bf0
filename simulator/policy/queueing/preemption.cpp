#include "policy/queueing/preemption.hpp"

namespace kumosim {

void Preemption::note(const Holding& holding, int sign) {
  if (holding.is_of_move()) return;
  const Deployment& deployment = holding.deployment;
  const auto [youth, is_new] = youths_.try_emplace(deployment.request.id, -starts_);
  starts_ += is_new ? 1 : 0;
  const Holder holder{workload_.handling_of(deployment.request).priority, youth->second, deployment.request.id};
  if (sign > 0) {
    holders_.insert(holder);
    return;
  }
  holders_.erase(holder);
  if (deployment.status == Status::waiting || deployment.has_left()) youths_.erase(youth);
}

std::optional<Preemption::Plan> Preemption::plan(Queue& queue, const Waiting& job) const {
  const ClusterView cluster = queue.cluster();
  const double priority = workload_.handling_of(queue.request_of(job)).priority;
  if (lowest_priority() >= priority || queue.suppose(job, cluster.ledger)) return {};
  const auto claims_of = [&](RequestId id) -> const Claims& { return cluster.deployments[id].placement.claims; };

  Ledger room = cluster.ledger;
  std::vector<RequestId> freed;
  std::optional<Fit> fit;
  auto next = holders_.begin();
  const auto has_more = [&] { return next != holders_.end() && next->priority < priority; };
  // Twice as many each time, since those that are too many are spared below.
  for (std::size_t count = 1; !fit && has_more(); count *= 2) {
    for (; has_more() && freed.size() < count; ++next) {
      const RequestId id(next->request);
      if (cluster.deployments[id].is_moving()) continue;
      room.release(claims_of(id));
      freed.push_back(id);
    }
    fit = queue.suppose(job, room);
  }
  if (!fit) return {};

  Plan plan{{}, std::move(*fit)};
  for (auto id = freed.rbegin(); id != freed.rend(); ++id) {
    room.reserve(claims_of(*id));
    const bool offers_load = ResourceIds::is_gauge(claims_of(*id).back().resource);
    if (!offers_load && room.fits(plan.fit.placement.claims)) continue;
    if (std::optional<Fit> other = queue.suppose(job, room)) {
      plan.fit = std::move(*other);
      continue;
    }
    room.release(claims_of(*id));
    plan.victims.push_back(*id);
  }
  return plan;
}

}  // namespace kumosim
