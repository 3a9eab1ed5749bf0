#include "model/assessment.hpp"

#include <algorithm>

#include "model/prediction.hpp"

namespace kumosim {

void Assessment::add(const Replica& replica) {
  add_devices(replica);
  if (application_.graph.reserves_bandwidth) add_bandwidth(replica);
  for (const HeldCircuit& circuit : replica.circuits) add_circuit(replica, circuit);
  const double time = predict_response_time(platform_, application_.graph, replica, input_);
  metrics_.response_time = std::max(metrics_.response_time, time);
}

void Assessment::add_devices(const Replica& replica) {
  for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
    const Binding& binding = replica.bindings[instance];
    if (!binding.device.valid()) continue;
    const Task& task = application_.graph.task_of(instance);
    const Demand& demand = demand_of(platform_, task, binding);
    const DeviceType& device = platform_.type_of(binding.device);
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (demand.claim[d] > 0) claims_.push_back({ResourceIds::of(binding.device, d), demand.claim[d]});
    }
    metrics_.price += device.price * demand.fraction;
    const Power& node = platform_.nodes[platform_.devices[binding.device].node].type->power;
    const double watts = (device.power.busy - device.power.idle) * demand.load + node.busy - node.idle;
    if (watts <= 0 || task.spare) continue;
    // Only one replica serves each invocation.
    metrics_.energy +=
        watts * mean_task_time(platform_, task, binding, input_) / static_cast<double>(application_.serving.replicas);
  }
}

void Assessment::add_bandwidth(const Replica& replica) {
  const TaskGraph& graph = application_.graph;
  for (std::size_t connection = 0; connection < replica.routes.size(); ++connection) {
    const double bandwidth = graph.flows[graph.connections[connection].flow].bandwidth;
    if (bandwidth == 0 || circuit_fabric_of(platform_, graph, replica, connection) != nullptr) continue;
    for (const ChannelId channel : replica.routes[connection]) {
      const LinkType& link = platform_.type_of(channel);
      if (link.rate() == infinity) continue;
      claims_.push_back({platform_.resources.of(channel), bandwidth_amount(bandwidth)});
      metrics_.price += link.price * bandwidth / link.rate();
    }
  }
}

void Assessment::add_circuit(const Replica& replica, const HeldCircuit& circuit) {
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

void assess(const Platform& platform, const Application& application, const Request& request, Placement& placement) {
  Assessment assessment(platform, application, request);
  for (const Replica& replica : placement.replicas) assessment.add(replica);
  placement.metrics = assessment.metrics();
  placement.claims = assessment.take_claims();
}

}  // namespace kumosim
