#include "engine/serving/attempt.hpp"

#include "engine/serving/replica_server.hpp"

namespace kumosim {

void Job::end(RunEnd end) { server->finish(*this, end); }

void Job::prefetch_next(int depth) const {
  if (depth == 0) {
    prefetch(attempts[0], 0);
    prefetch(server, 0);
  } else if (depth == 1) {
    prefetch(server->replica(), 0);
  } else {
    server->replica()->prefetch_dispatcher(depth - 2);
  }
}

void Attempt::prefetch_next(int depth) const { prefetch(server_, depth); }

void Attempt::begin(ReplicaServer& server, const Invocation& begun) {
  const TaskGraph& graph = server.graph();
  invocation = begun;
  invocation.started = server.context().agenda.now();
  server_ = &server;
  open_steps_ = 1;  // so that it cannot end before all has been set off
  tasks_.clear();
  transfers_.clear();
  for (std::size_t instance = 0; instance < graph.instances.size(); ++instance) {
    tasks_.emplace_back();
    server.task(instance).expect(*this);
  }
  for (std::size_t connection = 0; connection < graph.connections.size(); ++connection) transfers_.emplace_back();
  has_loops_ = graph.has_loops;
  if (has_loops_) {
    if (!loops_) loops_ = std::make_unique<Loops>();
    loops_->begin(graph);
  }
  for (std::uint32_t connection = 0; connection < graph.source_outputs; ++connection) send(connection);
  for (const InstanceId instance : graph.unfed) {
    ++open_steps_;
    server.task(instance).submit(*this);
  }
  end_step();
}

void Attempt::send(std::uint32_t connection) {
  const TaskGraph& graph = server_->graph();
  const Connection& joined = graph.connections[connection];
  const Flow& flow = graph.flows[joined.flow];
  const std::uint32_t round = joined.from.valid() ? round_of(joined.from) : 0;
  const double bytes = invocation.draw_size(flow.size, flow.stream, round) / joined.pieces;
  ++open_steps_;
  if (!server_->is_paused() && try_to_send(connection, bytes)) return;
  transfers_[connection].held_bytes = bytes;
  server_->resume_transfers_soon();
}

bool Attempt::try_to_send(std::uint32_t connection, double bytes) {
  ServingContext& context = server_->context();
  const TaskGraph& graph = server_->graph();
  const Connections::Access access = server_->connections().access(connection, invocation);
  if (access.route == nullptr) return false;
  if (!context.health.all_up()) {
    const Connection& joined = graph.connections[connection];
    if (is_down(joined.to) || is_down(joined.from)) return false;
    if (!context.health.carries(*access.route->channels)) return false;
  }
  const auto done = Completion<TransferEnd>::to<&Attempt::transfer_ended>(this, connection);
  if (access.reservation != nullptr) {
    transfers_[connection].transfer = context.network.start(*access.reservation, bytes, done);
  } else if (access.route->is_instant() &&
             connection < graph.first_of_collectives) {  // messages would nest calls without end
    receive(connection);
  } else {
    transfers_[connection].transfer = context.network.start(*access.route, bytes, done);
  }
  return true;
}

void Attempt::transfer_ended(std::uint32_t connection, TransferEnd end) {
  transfers_[connection].transfer = nullptr;
  if (end == TransferEnd::no_bandwidth) return server_->fail(*this, Failure::no_bandwidth);
  receive(connection);
}

void Attempt::receive(std::size_t connection) {
  const TaskGraph& graph = server_->graph();
  if (connection >= graph.first_of_collectives) {
    go_on(loops_->receive(static_cast<std::uint32_t>(connection)));
    return end_step();
  }
  const InstanceId receiver = graph.connections[connection].to;
  if (!receiver.valid()) return end_step();
  ++tasks_[receiver].inputs;
  if (tasks_[receiver].inputs < graph.instances[receiver].inputs) return end_step();
  server_->task(receiver).submit(*this);  // the open step passes to the task
}

void Attempt::task_ended(std::size_t instance) {
  if (!has_loops_) return send_outputs(instance);
  ++open_steps_;  // the task's own stays open until it is through its collectives
  go_on(loops_->enter(InstanceId(instance)));
  end_step();
}

void Attempt::go_on(const Loops::Next& next) {
  for (const std::uint32_t connection : next.messages) send(connection);
  for (const InstanceId instance : next.finished) send_outputs(instance);
}

void Attempt::send_outputs(std::size_t instance) {
  const TaskGraph& graph = server_->graph();
  const Instance& ended = graph.instances[instance];
  const bool is_last_round = !has_loops_ || loops_->is_in_last_round(instance);
  for (std::uint32_t output = ended.first_output; output < ended.first_output + ended.outputs; ++output) {
    if (is_last_round || !graph.connections[output].leaves_repeat) send(output);
  }
  if (!is_last_round && loops_->finish(instance)) begin_round(graph.repeats[graph.task_of(instance).repeat]);
  end_step();
}

void Attempt::begin_round(const Repeat& repeat) {
  const TaskGraph& graph = server_->graph();
  for (const InstanceId instance : repeat.instances) {
    tasks_[instance] = {nullptr, graph.instances[instance].inputs_from_outside, TaskStep::State::ahead};
    server_->task(instance).expect(*this);
  }
  for (const InstanceId instance : repeat.instances) {
    if (tasks_[instance].inputs < graph.instances[instance].inputs) continue;
    ++open_steps_;
    server_->task(instance).submit(*this);
  }
}

void Attempt::end_step() {
  --open_steps_;
  if (open_steps_ > 0) return;
  ReplicaServer& server = *server_;
  server_ = nullptr;
  server.complete(*this);
}

void Attempt::cancel() {
  for (const TransferStep& step : transfers_) {
    if (step.transfer != nullptr) server_->context().network.cancel(step.transfer);
  }
  for (std::size_t instance = 0; instance < tasks_.size(); ++instance) server_->task(instance).withdraw(*this);
  server_ = nullptr;
}

/// Of an end of a connection: a task's device, or the node that the invocation came from.
bool Attempt::is_down(InstanceId end) const {
  if (end.valid()) return !server_->task(end).is_up();
  const NodeId origin = invocation.origin_site.valid() ? invocation.origin_node : server_->source_node();
  return !server_->context().health.up_or_none(origin);
}

bool Attempt::is_hit() const {
  for (std::size_t instance = 0; instance < tasks_.size(); ++instance) {
    const TaskStep& step = tasks_[instance];
    const bool is_there = step.state == TaskStep::State::ahead ? step.inputs > 0 : step.state != TaskStep::State::done;
    const bool holds_data = has_loops_ && loops_->holds_data(instance, step.state == TaskStep::State::done);
    if ((is_there || holds_data) && is_down(InstanceId(instance))) return true;
  }
  for (std::size_t index = 0; index < transfers_.size(); ++index) {
    const TransferStep& step = transfers_[index];
    const Connection& connection = server_->graph().connections[index];
    if (step.held_bytes >= 0 && is_down(connection.from)) return true;
    if (step.transfer == nullptr) continue;
    if (is_down(connection.to) || NetworkModel::is_cut(step.transfer, server_->context().health)) return true;
    if (is_down(connection.from) && !NetworkModel::has_left(step.transfer)) return true;
  }
  return false;
}

void Attempt::hold_transfers(bool all) {
  for (std::size_t connection = 0; connection < transfers_.size(); ++connection) {
    TransferStep& step = transfers_[connection];
    if (step.transfer == nullptr || NetworkModel::is_sent(step.transfer)) continue;
    if (!all && server_->connections().access(connection, invocation).carries(*step.transfer)) continue;
    step.held_bytes = server_->context().network.cancel(step.transfer);
    step.transfer = nullptr;
  }
}

bool Attempt::resume_transfers() {
  ++open_steps_;  // the last of them may arrive at once
  for (std::uint32_t connection = 0; connection < transfers_.size(); ++connection) {
    const double bytes = transfers_[connection].held_bytes;
    if (bytes < 0) continue;
    transfers_[connection].held_bytes = -1;
    if (!try_to_send(connection, bytes)) return false;
  }
  end_step();
  return true;
}

}  // namespace kumosim
