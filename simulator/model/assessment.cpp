#include "model/assessment.hpp"

#include <algorithm>

#include "model/step_times.hpp"

namespace kumosim {
namespace {

/// Calls `visit` with the task and the binding of each instance that has a device.
template <class Visit>
void for_each_binding(const TaskGraph& graph, const Replica& replica, Visit visit) {
  for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
    if (replica.bindings[instance].device.valid()) visit(graph.task_of(instance), replica.bindings[instance]);
  }
}

/// Calls `visit` with each channel on which a connection reserves bandwidth, and with that bandwidth.
template <class Visit>
void for_each_reserved_channel(const Platform& platform, const TaskGraph& graph, const Replica& replica, Visit visit) {
  if (!graph.reserves_bandwidth) return;
  for (std::size_t connection = 0; connection < replica.routes.size(); ++connection) {
    const double bandwidth = graph.flow_of(connection).bandwidth;
    if (bandwidth == 0 || circuit_fabric_of(platform, graph, replica, connection) != nullptr) continue;
    for (const ChannelId channel : replica.routes[connection]) {
      if (platform.type_of(channel).rate() != infinity) visit(channel, bandwidth);
    }
  }
}

}  // namespace

Price price_of(const Platform& platform, const TaskGraph& graph, const Replica& replica) {
  Price price;
  for_each_binding(graph, replica, [&](const Task& task, const Binding& binding) {
    const DeviceType& device = platform.type_of(binding.device);
    double& kind = device.sharing == Sharing::reserved ? price.reserved : price.by_use;
    kind += device.price * demand_of(platform, task, binding).fraction;
  });
  for_each_reserved_channel(platform, graph, replica, [&](ChannelId channel, double bandwidth) {
    const LinkType& link = platform.type_of(channel);
    price.reserved += link.price * bandwidth / link.rate();
  });
  return price;
}

double energy_of(const Platform& platform, const Task& task, const Binding& binding, double input) {
  const Power& device = platform.type_of(binding.device).power;
  const Power& node = platform.nodes[platform.devices[binding.device].node].type->power;
  const double watts = (device.busy - device.idle) * demand_of(platform, task, binding).load + node.busy - node.idle;
  if (watts <= 0 || task.spare) return 0;
  return watts * static_cast<double>(task.rounds) * mean_task_time(platform, task, binding, input);
}

void Assessment::add_metrics(const Replica& replica, const Surroundings& surroundings) {
  const TaskGraph& graph = application_.graph;
  const Price price = price_of(platform_, graph, replica);
  const Prediction prediction = predict(replica, surroundings);
  const bool differs_from_others = metrics_.response_time > 0 && metrics_.response_time != prediction.response_time;
  metrics_.price += price.reserved + price.by_use;
  metrics_.response_time = std::max(metrics_.response_time, prediction.response_time);
  metrics_.overload = std::max(metrics_.overload, static_cast<float>(prediction.overload));
  metrics_.is_estimate |= prediction.is_estimate || differs_from_others;
  for_each_binding(graph, replica, [&](const Task& task, const Binding& binding) {
    metrics_.energy += energy_of(platform_, task, binding, input_) * application_.share_of_a_replica();
  });
}

/// Each task of a job runs all the time.
void Assessment::offer_presence(const Replica& replica) {
  for_each_binding(application_.graph, replica, [&](const Task& task, const Binding& binding) {
    if (platform_.type_of(binding.device).sharing == Sharing::reserved) return;
    const double load = demand_of(platform_, task, binding).load;
    claims_.push_back({ResourceIds::gauges_of(binding.device).presence, gauge_amount(load)});
  });
}

void Assessment::offer_load(const Replica& replica) {
  const TaskGraph& graph = application_.graph;
  if (graph.is_gang) return offer_presence(replica);
  const bool has_rate = plan_.rate() > 0;
  const double pace =
      pace_of(plan_, application_.serving, has_rate ? 0 : uncontended_time(platform_, graph, replica, input_));
  const auto offer = [&](Gauges gauges, double seconds) {
    if (pace * seconds > 0) claims_.push_back({has_rate ? gauges.load : gauges.presence, gauge_amount(pace * seconds)});
  };
  for_each_binding(graph, replica, [&](const Task& task, const Binding& binding) {
    if (platform_.type_of(binding.device).sharing == Sharing::reserved) return;
    offer(ResourceIds::gauges_of(binding.device),
          device_seconds(platform_, application_, plan_, task, binding, input_));
  });
  for (std::size_t connection = 0; connection < replica.routes.size(); ++connection) {
    if (!is_shared_connection(platform_, graph, replica, connection)) continue;
    // Invocations from other places bring routes of their own.
    if (plan_.has_origins() && graph.connections[connection].has_source()) continue;
    const double bytes = graph.bytes_an_invocation(connection, input_);
    for (const ChannelId channel : replica.routes[connection]) {
      const LinkType& link = platform_.type_of(channel);
      if (!link.fat_pipe) offer(ResourceIds::gauges_of(platform_.medium_of(channel)), bytes / link.rate());
    }
  }
}

void Assessment::add_claims(const Replica& replica) {
  for_each_binding(application_.graph, replica, [&](const Task& task, const Binding& binding) {
    const Resources& claim = demand_of(platform_, task, binding).claim;
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (claim[d] > 0) claims_.push_back({ResourceIds::of(binding.device, d), claim[d]});
    }
  });
  for_each_reserved_channel(platform_, application_.graph, replica, [&](ChannelId channel, double bandwidth) {
    claims_.push_back({platform_.resources.of(channel), bandwidth_amount(bandwidth)});
    if (const ChannelId cell = platform_.cell_of(channel); cell.valid())
      claims_.push_back({platform_.resources.of(cell), bandwidth_amount(bandwidth * platform_.air_cost(channel))});
  });
  for (const HeldCircuit& circuit : replica.circuits) claim_circuit(replica, circuit);
  if (offers_load_ && shares_a_part(platform_, application_.graph, replica)) offer_load(replica);
}

void Assessment::claim_circuit(const Replica& replica, const HeldCircuit& circuit) {
  const Fabric& fabric = platform_.fabrics[circuit.fabric];
  const auto claim = [&](std::size_t arc) {
    claims_.push_back({fabric.slot_words.at(arc * fabric.type->stdm.value().lanes + circuit.slot / 64),
                       static_cast<Amount>(1ULL << circuit.slot % 64)});
  };
  const auto board_of = [&](InstanceId instance) { return platform_.devices[replica.bindings[instance].device].board; };
  const Connection& connection = application_.graph.connections[circuit.connection];
  const std::size_t first_port = std::size_t{2} * fabric.cables.count;
  std::ranges::for_each(circuit.arcs, claim);
  claim(first_port + board_of(connection.from));
  claim(first_port + fabric.boards.size() + board_of(connection.to));
}

Claims Assessment::take_claims() {
  if (claims_.size() < 2) return std::move(claims_);
  std::sort(claims_.begin(), claims_.end(), [](const Claim& a, const Claim& b) { return a.resource < b.resource; });
  auto last = claims_.begin();
  for (auto next = last + 1; next != claims_.end(); ++next) {
    if (next->resource != last->resource) {
      ++last;
      *last = *next;
    } else if (platform_.resources.is_slot_word(next->resource)) {
      last->amount |= next->amount;  // branches of a multicast share their trunk
    } else {
      last->amount = std::min(last->amount, INT64_MAX - next->amount) + next->amount;
    }
  }
  claims_.erase(last + 1, claims_.end());
  return std::move(claims_);
}

void Assessment::fill_in_price(Placement& placement) {
  placement.metrics.price = 0;
  for (const Replica& replica : placement.replicas) {
    add_claims(replica);
    const Price price = price_of(platform_, application_.graph, replica);
    placement.metrics.price += price.reserved + price.by_use;
  }
  placement.claims = take_claims();
}

void Assessment::fill_in(Placement& placement, const Ledger& ledger, const Claims& held) {
  for (const Replica& replica : placement.replicas) add_claims(replica);
  Claims own = take_claims();
  for (const Replica& replica : placement.replicas) add_metrics(replica, surroundings(ledger, held, own));
  placement.claims = std::move(own);
  placement.metrics = metrics_;
}

}  // namespace kumosim
