#include "engine/control/migration.hpp"

#include <algorithm>

namespace kumosim {

Migration::Migration(const ControlContext& context, NetworkModel& network, RequestId request, std::size_t replica,
                     Replica to, Completion<Migration&, bool> leg_ended)
    : context_(context),
      network_(network),
      request_(request),
      replica_(replica),
      to_(std::move(to)),
      leg_ended_(leg_ended) {
  context_.cluster.apply(change::SetMoving{request_, replica_, true});
  renew_promise();
}

Claims Migration::needs(const Replica& target) const {
  const Cluster& cluster = context_.cluster;
  return cluster.ledger().beyond(cluster.claims_of(request_, target), cluster.claims_of(request_, replica_));
}

std::vector<Claim> Migration::will_free() const {
  const Cluster& cluster = context_.cluster;
  const Claims left = cluster.ledger().beyond(cluster.claims_of(request_, replica_), cluster.claims_of(request_, to_));
  std::vector<Claim> freed(left.begin(), left.end());
  if (detour_) std::ranges::copy(cluster.claims_of(taken_), std::back_inserter(freed));
  return freed;
}

std::vector<StateCopy> Migration::state_to(const Replica& target) const {
  return state_copies(context_.application_of(request_), current(), target);
}

bool Migration::is_hit(const Health& health) const {
  const Deployment& deployment = context_.cluster[request_];
  const auto works = [&](const Replica& replica) {
    return serves(context_.scenario.workload, health, deployment.request, replica);
  };
  if (!works(current()) || !works(to_) || !works(next_stop())) return true;
  return std::ranges::any_of(copies_,
                             [&](const Copying& copying) { return NetworkModel::is_cut(copying.transfer, health); });
}

void Migration::release(change::HoldId& hold) {
  context_.cluster.apply(change::Release{hold});
  hold = {};
}

void Migration::renew_promise() {
  release(promise_);
  promise_ = context_.cluster.apply(change::Promise{request_, needs()});
}

void Migration::begin() {
  release(promise_);
  begin_leg();
}

void Migration::begin_detour(Replica spare) {
  detour_ = std::move(spare);
  has_detoured_ = true;
  begin_leg();
}

void Migration::evict() {
  stand_still(context_.agenda.now());
  context_.cluster.apply(change::Evict{request_, replica_});
  renew_promise();
}

void Migration::begin_leg() {
  const Platform& platform = context_.scenario.platform;
  Agenda& agenda = context_.agenda;
  taken_ = context_.cluster.apply(change::Hold{request_, needs(next_stop())});
  const std::vector<StateCopy> state = state_to(next_stop());
  if (state.empty()) {
    stage_ = Stage::switching;
    timer_ = agenda.soon(Phase::ends, Call::to<&Migration::switch_over>(this));
    return;
  }
  stage_ = Stage::copying;
  const auto is_open = [&](ChannelId channel) { return !network_.is_booked_out(channel); };
  const Planner& planner = context_.cluster.view().planner;
  std::vector<Route> routes(state.size());
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (planner.shared_route(request_, platform.place_of(state[i].from), platform.place_of(state[i].to), routes[i],
                             is_open))
      continue;
    timer_ = agenda.soon(Phase::ends, Call::to<&Migration::find_no_way>(this));
    return;
  }
  const double loading = reload_time(platform, next_stop(), current());
  timer_ = agenda.after(loading, Phase::ends, Call::to<&Migration::pause_if_ready>(this));
  for (std::size_t i = 0; i < state.size(); ++i) {
    Copying& copying = copies_.emplace_back(Copying{*this});
    copying.transfer = network_.start(network_.prepare(routes[i]), state[i].bytes,
                                      Completion<TransferEnd>::to<&Copying::ended>(&copying));
  }
}

void Migration::copied(const Copying& copying, TransferEnd end) {
  const auto is_it = [&](const Copying& other) { return &other == &copying; };
  copies_.erase(std::ranges::find_if(copies_, is_it));
  if (end == TransferEnd::arrived) return pause_if_ready();
  find_no_way();
}

void Migration::pause_if_ready() {
  if (!copies_.empty() || context_.agenda.is_pending(timer_)) return;
  const double downtime = context_.application_of(request_).serving.downtime;
  stage_ = Stage::switching;
  if (downtime > 0) stand_still(context_.agenda.now() + downtime);
  timer_ = context_.agenda.after(downtime, Phase::ends, Call::to<&Migration::switch_over>(this));
}

void Migration::stand_still(double until) {
  stopped_at_ = std::min(stopped_at_, context_.agenda.now());
  context_.cluster.apply(change::Pause{request_, replica_, until});
}

void Migration::switch_over() {
  downtime_ += std::max(0.0, context_.agenda.now() - stopped_at_);
  stopped_at_ = infinity;
  release(taken_);
  context_.cluster.apply(change::Move{request_, replica_, next_stop()});
  if (detour_) {
    detour_.reset();
    stage_ = Stage::waiting;
    renew_promise();
  } else {
    stage_ = Stage::arrived;
    context_.cluster.apply(change::SetMoving{request_, replica_, false});
  }
  leg_ended_(*this, true);
}

void Migration::call_off() {
  downtime_ += std::max(0.0, context_.agenda.now() - stopped_at_);
  context_.agenda.cancel(timer_);
  for (const Copying& copying : copies_) network_.cancel(copying.transfer);
  copies_.clear();
  release(promise_);
  release(taken_);
  if (context_.cluster[request_].replicas[replica_].state == ReplicaStatus::State::paused)
    context_.cluster.apply(change::Resume{request_, replica_});
  context_.cluster.apply(change::SetMoving{request_, replica_, false});
}

}  // namespace kumosim
