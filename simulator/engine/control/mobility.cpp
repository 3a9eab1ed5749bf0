#include "engine/control/mobility.hpp"

#include <algorithm>

namespace kumosim {

Mobility::Mobility(const ControlContext& context, Migrations& migrations)
    : context_(context), migrations_(migrations), moves_(context.scenario.workload.source_moves) {
  std::ranges::stable_sort(moves_, {}, &SourceMove::time);
  plan_next();
}

void Mobility::plan_next() {
  if (next_ == moves_.size()) return;
  context_.agenda.in_background(moves_[next_].time, Phase::failures, Call::to<&Mobility::move_sources>(this));
}

/// The moves of one instant are made together, so that two sources can swap places.
void Mobility::move_sources() {
  if (context_.window == Window::over) return;
  Cluster& cluster = context_.cluster;
  const std::size_t first = next_;
  while (next_ < moves_.size() && !is_before(context_.agenda.now(), moves_[next_].time)) ++next_;
  const std::span<const SourceMove> due = std::span(moves_).subspan(first, next_ - first);
  for (const Deployment& deployment : cluster.view().deployments) {
    const auto move = std::ranges::find(due, deployment.request.source, &SourceMove::from);
    if (deployment.has_left() || move == due.end() || move->to == move->from) continue;
    const RequestId id = deployment.request.id;
    migrations_.call_off(id);
    cluster.apply(change::MoveSource{id, move->to});
    for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
      if (deployment.replicas[replica].holds_room())
        cluster.apply(change::Break{id, replica, change::Break::Cause::source_moved});
    }
  }
  plan_next();
}

}  // namespace kumosim
