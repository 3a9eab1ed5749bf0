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
  send(0, graph.source_outputs);
  for (const InstanceId instance : graph.unfed) {
    ++open_steps_;
    server.task(instance).submit(*this);
  }
  end_step();
}

void Attempt::send(std::size_t first, std::size_t count) {
  const TaskGraph& graph = server_->graph();
  for (auto connection = static_cast<std::uint32_t>(first); connection < first + count; ++connection) {
    const Flow& flow = graph.flow_of(connection);
    const double bytes = invocation.draw_size(flow.size, flow.stream) / graph.connections[connection].pieces;
    ++open_steps_;
    if (!server_->is_paused() && try_to_send(connection, bytes)) continue;
    transfers_[connection].held_bytes = bytes;
    server_->resume_transfers_soon();
  }
}

bool Attempt::try_to_send(std::uint32_t connection, double bytes) {
  ServingContext& context = server_->context();
  const TaskGraph& graph = server_->graph();
  const Connections::Access access = server_->connections().access(connection, invocation);
  if (access.route == nullptr) return false;
  if (!context.health.all_up()) {
    const Connection& joined = graph.connections[connection];
    if (is_down(joined.to) || (!joined.from.valid() && is_down(joined.from))) return false;
    if (!context.health.carries(*access.route->channels)) return false;
  }
  const auto done = Completion<TransferEnd>::to<&Attempt::transfer_ended>(this, connection);
  if (access.reservation != nullptr) {
    transfers_[connection].transfer = context.network.start(*access.reservation, bytes, done);
  } else if (access.route->is_instant()) {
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
  const InstanceId receiver = graph.connections[connection].to;
  if (!receiver.valid()) return end_step();
  ++tasks_[receiver].inputs;
  if (tasks_[receiver].inputs < graph.instances[receiver].inputs) return end_step();
  server_->task(receiver).submit(*this);  // the open step passes to the task
}

void Attempt::task_ended(std::size_t instance) {
  const Instance& ended = server_->graph().instances[instance];
  send(ended.first_output, ended.outputs);
  end_step();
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
    if (is_there && is_down(InstanceId(instance))) return true;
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
