#include "engine/serving/loops.hpp"

namespace kumosim {

void Loops::begin(const TaskGraph& graph) {
  graph_ = &graph;
  rounds_.clear();
  for (const Repeat& repeat : graph.repeats) rounds_.push_back({0, repeat.instances.size()});
  ranks_.assign(graph.instances.size(), {});
}

std::uint32_t Loops::round_of(std::size_t instance) const {
  const RepeatId repeat = graph_->task_of(instance).repeat;
  return repeat.valid() ? rounds_[repeat].number : 0;
}

bool Loops::is_in_last_round(std::size_t instance) const {
  return round_of(instance) + 1 == graph_->task_of(instance).rounds;
}

bool Loops::holds_data(std::size_t instance, bool has_run) const {
  if (!has_run) return round_of(instance) > 0;
  const Rank& rank = ranks_[instance];
  return !is_in_last_round(instance) ||
         (rank.has_entered && rank.exchange < graph_->task_of(instance).exchanges.size());
}

bool Loops::finish(std::size_t instance) {
  const RepeatId id = graph_->task_of(instance).repeat;
  Round& round = rounds_[id];
  --round.unfinished;
  if (round.unfinished > 0) return false;
  const Repeat& repeat = graph_->repeats[id];
  round = {round.number + 1, repeat.instances.size()};
  for (const InstanceId member : repeat.instances) ranks_[member] = {};
  return true;
}

Loops::Next Loops::enter(InstanceId instance) {
  Next next;
  ranks_[instance].has_entered = true;
  go_on(instance, next);
  return next;
}

Loops::Next Loops::receive(std::uint32_t connection) {
  const Connection& joined = graph_->connections[connection];
  Rank& receiver = ranks_[joined.to];
  receiver.is_receiving = false;
  const bool sender_waits = graph_->task_of(joined.to).exchanges[receiver.exchange].sender_waits;
  Next next;
  advance(joined.to, next);
  if (sender_waits) advance(joined.from, next);
  return next;
}

void Loops::advance(InstanceId instance, Next& next) {
  Rank& rank = ranks_[instance];
  ++rank.time;
  if (rank.time == graph_->task_of(instance).exchanges[rank.exchange].times) {
    rank.time = 0;
    ++rank.exchange;
  }
  go_on(instance, next);
}

/// Takes a rank to the next exchange that it has a part in, and begins the messages whose other ends are there too.
void Loops::go_on(InstanceId instance, Next& next) {
  const std::vector<Exchange>& exchanges = graph_->task_of(instance).exchanges;
  const std::uint32_t part = graph_->instances[instance].part;
  for (Rank& rank = ranks_[instance]; rank.exchange < exchanges.size(); ++rank.exchange) {
    const auto [sends, receives] = exchanges[rank.exchange].of_rank[part];
    if (sends.valid()) try_message(sends, rank.exchange, next);
    if (receives.valid()) try_message(receives, rank.exchange, next);
    if (sends.valid() || receives.valid()) return;
  }
  next.finished.push_back(instance);
}

/// The message is the one that its receiver is at. A sender that does not wait may be further on.
void Loops::try_message(ConnectionId connection, std::uint32_t exchange, Next& next) {
  const Connection& joined = graph_->connections[connection];
  const Rank& sender = ranks_[joined.from];
  Rank& receiver = ranks_[joined.to];
  if (!sender.has_entered || !receiver.has_entered || receiver.is_receiving || receiver.exchange != exchange) return;
  if (std::pair(sender.exchange, sender.time) < std::pair(receiver.exchange, receiver.time)) return;
  receiver.is_receiving = true;
  next.messages.push_back(static_cast<std::uint32_t>(connection));
}

}  // namespace kumosim
