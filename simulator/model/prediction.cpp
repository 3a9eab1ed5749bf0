#include "model/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace kumosim {
namespace {

double task_time(const Platform& platform, const Task& task, const Binding& binding, double input) {
  return task.variants[binding.variant].time.mean(input / static_cast<double>(task.parts)) /
         platform.type_of(binding.device).speed;
}

/// The seconds for which each channel is busy with the connections of flows that share it among themselves.
using ChannelTimes = std::unordered_map<std::uint64_t, double>;

std::uint64_t key_of(std::uint32_t flow, ChannelId channel) { return std::uint64_t{flow} << 32U | channel; }

void merge(Claims& claims, const ResourceIds& resources) {
  if (claims.size() < 2) return;
  std::sort(claims.begin(), claims.end(), [](const Claim& a, const Claim& b) { return a.resource < b.resource; });
  auto last = claims.begin();
  for (auto next = last + 1; next != claims.end(); ++next) {
    if (next->resource != last->resource) {
      *++last = *next;
    } else if (resources.is_slot_word(next->resource)) {
      last->amount |= next->amount;  // branches of a multicast share their trunk
    } else {
      last->amount = std::min(last->amount, INT64_MAX - next->amount) + next->amount;
    }
  }
  claims.erase(last + 1, claims.end());
}

void claim_circuit(const Platform& platform, const Ends& ends, const HeldCircuit& circuit, Claims& claims) {
  const Fabric& fabric = platform.fabrics[circuit.fabric];
  const auto claim = [&](std::size_t arc) {
    claims.push_back({fabric.slot_words.at(arc * fabric.type->stdm.value().lanes + circuit.slot / 64),
                      static_cast<Amount>(1ULL << circuit.slot % 64)});
  };
  const std::size_t first_port = std::size_t{2} * fabric.cables.count;
  std::ranges::for_each(circuit.arcs, claim);
  claim(first_port + platform.devices[ends.from.device].board);
  claim(first_port + fabric.boards.size() + platform.devices[ends.to.device].board);
}

}  // namespace

std::size_t circuits_needed(const Flow& flow, const Fabric& fabric) {
  return static_cast<std::size_t>(std::clamp(std::ceil(flow.bandwidth / fabric.circuit_rate() - 1e-9), 1.0, 4096.0));
}

double predict_response_time(const Platform& platform, const Application& application, const Request& request,
                             const Placement& placement, std::size_t replica) {
  const double input = request.mean_input(application);
  const std::size_t first = replica * application.graph.connections.size();
  const auto size_of = [&](const Flow& flow) { return flow.size.mean(input) / static_cast<double>(flow.pieces); };
  const auto is_split = [](const Flow& flow) { return flow.bandwidth == 0 && (flow.pieces > 1 || flow.multicast); };
  ChannelTimes busy;
  for (std::size_t i = 0; i < application.graph.connections.size(); ++i) {
    const std::uint32_t flow = application.graph.connections[i].flow;
    if (!is_split(application.graph.flows[flow])) continue;
    for (const ChannelId channel : placement.route(first + i))
      busy[key_of(flow, channel)] += size_of(application.graph.flows[flow]) / platform.type_of(channel).rate();
  }
  const auto transfer_time = [&](std::size_t i) {
    const std::uint32_t index = application.graph.connections[i].flow;
    const Flow& flow = application.graph.flows[index];
    const double size = size_of(flow);
    if (!placement.circuits.empty()) {
      const Ends ends = ends_of(platform, application, placement, first + i, request.source);
      if (const Fabric* fabric = platform.circuit_fabric(ends.from.device, ends.to.device)) {
        return size / (fabric->circuit_rate() * static_cast<double>(circuits_needed(flow, *fabric))) +
               fabric->circuit_latency(placement.route(first + i).size());
      }
    }
    double sending = 0;
    double delay = 0;
    for (const ChannelId channel : placement.route(first + i)) {
      const LinkType& link = platform.type_of(channel);
      delay += link.latency + link.stage_delay(size);
      if (link.rate() == infinity) continue;
      sending = flow.bandwidth > 0
                    ? sending + size / flow.bandwidth
                    : std::max(sending, is_split(flow) ? busy[key_of(index, channel)] : size / link.rate());
    }
    return sending + delay;
  };

  SmallVector<double, 16> ready(application.graph.instances.size());
  double finish = 0;
  const auto send = [&](std::size_t first_output, std::size_t count, double time) {
    for (std::size_t i = first_output; i < first_output + count; ++i) {
      double& arrival =
          application.graph.connections[i].to.valid() ? ready[application.graph.connections[i].to] : finish;
      arrival = std::max(arrival, time + transfer_time(i));
    }
  };
  send(0, application.graph.source_outputs, 0);
  for (std::size_t i = 0; i < ready.size(); ++i) {
    const Instance& instance = application.graph.instances[i];
    const Task& task = application.graph.tasks[instance.task];
    if (task.spare) continue;
    const double done = ready[i] + task_time(platform, task, placement.bindings[replica * ready.size() + i], input);
    finish = std::max(finish, done);
    send(instance.first_output, instance.outputs, done);
  }
  return finish;
}

void assess(const Platform& platform, const Application& application, const Request& request, Placement& placement) {
  Metrics metrics;
  Claims& claims = placement.claims;
  claims.clear();
  for (std::size_t i = 0; i < placement.bindings.size(); ++i) {
    const Binding& binding = placement.bindings[i];
    if (!binding.device.valid()) continue;
    const Task& task = application.task_of(i);
    const Demand& demand = demand_of(platform, task, binding);
    const DeviceType& device = platform.type_of(binding.device);
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (demand.claim[d] > 0) claims.push_back({ResourceIds::of(binding.device, d), demand.claim[d]});
    }
    metrics.price += device.price * demand.fraction;
    const Power& node = platform.nodes[platform.devices[binding.device].node].type->power;
    const double watts = (device.power.busy - device.power.idle) * demand.load + node.busy - node.idle;
    if (watts > 0 && !task.spare)
      metrics.energy += watts * task_time(platform, task, binding, request.mean_input(application)) /
                        static_cast<double>(application.serving.replicas);
  }
  for (std::size_t i = 0; application.graph.reserves_bandwidth && i < placement.route_ends.size(); ++i) {
    const Ends ends = ends_of(platform, application, placement, i, request.source);
    if (ends.flow.bandwidth == 0 || platform.circuit_fabric(ends.from.device, ends.to.device) != nullptr) continue;
    for (const ChannelId channel : placement.route(i)) {
      const LinkType& link = platform.type_of(channel);
      if (link.rate() == infinity) continue;
      claims.push_back({platform.resources.of(channel), bandwidth_amount(ends.flow.bandwidth)});
      metrics.price += link.price * ends.flow.bandwidth / link.rate();
    }
  }
  for (const HeldCircuit& circuit : placement.circuits) {
    claim_circuit(platform, ends_of(platform, application, placement, circuit.connection, request.source), circuit,
                  claims);
  }
  merge(claims, platform.resources);
  for (std::size_t replica = 0; replica < application.serving.replicas; ++replica) {
    metrics.response_time =
        std::max(metrics.response_time, predict_response_time(platform, application, request, placement, replica));
  }
  placement.metrics = metrics;
}

double reload_time(const Platform& platform, const Placement& after, const Placement& before) {
  double time = 0;
  for (std::size_t i = 0; i < after.bindings.size(); ++i) {
    const Binding& binding = after.bindings[i];
    if (!binding.device.valid() || (before.bindings.size() == after.bindings.size() && before.bindings[i] == binding))
      continue;
    time = std::max(time, platform.type_of(binding.device).clear_time + platform.type_of(binding.device).load_time);
  }
  return time;
}

}  // namespace kumosim
