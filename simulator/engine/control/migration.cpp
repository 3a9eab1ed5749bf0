#include "engine/control/migration.hpp"

namespace kumosim {
namespace {

std::optional<std::size_t> first_changed_instance(const Replica& before, const Replica& after) {
  for (std::size_t instance = 0; instance < before.bindings.size(); ++instance) {
    const Binding& from = before.bindings[instance];
    const Binding& to = after.bindings[instance];
    if (from.device.valid() && to.device.valid() && from != to) return instance;
  }
  return {};
}

}  // namespace

std::pair<DeviceId, DeviceId> first_change(const Replica& before, const Replica& after) {
  const std::size_t instance = first_changed_instance(before, after).value_or(0);
  return {before.bindings[instance].device, after.bindings[instance].device};
}

bool moves_a_task(const Replica& before, const Replica& after) {
  return first_changed_instance(before, after).has_value();
}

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

double Migration::state_to(const Replica& target) const {
  return moves_a_task(current(), target) ? context_.application_of(request_).serving.state : 0;
}

bool Migration::is_hit(const Health& health) const {
  const Deployment& deployment = context_.cluster[request_];
  const auto works = [&](const Replica& replica) {
    return serves(context_.scenario.workload, health, deployment.request, replica);
  };
  if (!works(current()) || !works(to_) || !works(next_stop())) return true;
  return copy_ != nullptr && NetworkModel::is_cut(copy_, health);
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
  const double state = state_to(next_stop());
  if (state == 0) {
    stage_ = Stage::switching;
    timer_ = agenda.soon(Phase::ends, Call::to<&Migration::switch_over>(this));
    return;
  }
  stage_ = Stage::copying;
  const auto [from, to] = first_change(current(), next_stop());
  Route route;
  const auto is_open = [&](ChannelId channel) { return !network_.is_booked_out(channel); };
  if (!context_.cluster.view().planner.shared_route(request_, platform.place_of(from), platform.place_of(to), route,
                                                    is_open)) {
    timer_ = agenda.soon(Phase::ends, Call::to<&Migration::find_no_way>(this));
    return;
  }
  const double loading = reload_time(platform, next_stop(), current());
  timer_ = agenda.after(loading, Phase::ends, Call::to<&Migration::pause_if_ready>(this));
  copy_ = network_.start(network_.prepare(route), state, Completion<TransferEnd>::to<&Migration::copied>(this));
}

void Migration::copied(TransferEnd end) {
  copy_ = nullptr;
  if (end == TransferEnd::arrived) return pause_if_ready();
  find_no_way();
}

void Migration::pause_if_ready() {
  if (copy_ != nullptr || context_.agenda.is_pending(timer_)) return;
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
  if (copy_ != nullptr) network_.cancel(copy_);
  copy_ = nullptr;
  release(promise_);
  release(taken_);
  if (context_.cluster[request_].replicas[replica_].state == ReplicaStatus::State::paused)
    context_.cluster.apply(change::Resume{request_, replica_});
  context_.cluster.apply(change::SetMoving{request_, replica_, false});
}

}  // namespace kumosim
