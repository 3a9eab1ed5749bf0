#include "model/step_times.hpp"

#include <algorithm>
#include <cmath>

#include "model/critical_path.hpp"
#include "model/tcp.hpp"

namespace kumosim {
namespace {

struct Delays {
  double latency = 0;
  double in_stages = 0;
};

Delays delays_of(const Platform& platform, const Route& route, double bytes) {
  Delays delays;
  for (const ChannelId channel : route) {
    const LinkType& link = platform.type_of(channel);
    delays.latency += link.latency;
    delays.in_stages += link.stage_delay(bytes);
  }
  return delays;
}

}  // namespace

double mean_task_time(const Platform& platform, const Task& task, const Binding& binding, double input) {
  const double own_input = input / static_cast<double>(task.parts);
  return task.variants[binding.variant].time.mean(own_input) / platform.type_of(binding.device).speed;
}

Batched batched(const Batching& batch, const InvocationPlan& plan, const ServingPlan& serving) {
  if (batch.size == 1) return {};
  const auto replicas = static_cast<double>(serving.replicas);
  const bool is_closed = plan.kind == InvocationPlan::Kind::closed_loop;
  const auto callers = static_cast<double>(std::min(is_closed ? plan.clients : unlimited, plan.most_arrivals()));
  const double gap = plan.rate() > 0 ? replicas / plan.rate() : 0;
  const double within_wait = gap > 0 ? std::floor(batch.wait / gap + 1e-9) + 1 : infinity;
  const auto most = static_cast<double>(std::min(batch.size, serving.workers));
  const double size = std::max(1.0, std::min({most, within_wait, std::ceil(callers / replicas)}));
  const double half_of_filling = (size - 1) * gap / 2;
  return {size == static_cast<double>(batch.size) ? half_of_filling : batch.wait - half_of_filling, size};
}

double batch_time(const Platform& platform, const Task& task, const Binding& binding, double input,
                  const Batched& batch) {
  const double for_further_items = (batch.size - 1) * task.batch.time_per_item;
  return mean_task_time(platform, task, binding, input) + for_further_items / platform.type_of(binding.device).speed;
}

double device_seconds(const Platform& platform, const Application& application, const InvocationPlan& plan,
                      const Task& task, const Binding& binding, double input) {
  if (task.spare) return 0;
  const Batched batch = batched(task.batch, plan, application.serving);
  const double seconds = batch_time(platform, task, binding, input, batch) / batch.size;
  return static_cast<double>(task.rounds) * seconds * demand_of(platform, task, binding).load;
}

double shared_transfer_time(const Platform& platform, const Route& route, double bytes, double sending) {
  const auto [latency, in_stages] = delays_of(platform, route, bytes);
  if (platform.network == Network::fair) return sending + latency + in_stages;
  const double within_window = std::max(sending, bytes / tcp::window_limit(latency));
  return tcp::latency_factor * latency + within_window / tcp::bandwidth_factor + in_stages;
}

double lone_transfer_time(const Platform& platform, const Flow& flow, const Route& route, double bytes) {
  double limited = 0;
  double narrowest = infinity;
  for (const ChannelId channel : route) {
    const double rate = platform.type_of(channel).rate();
    limited += rate != infinity ? 1 : 0;
    narrowest = std::min(narrowest, rate);
  }
  if (flow.bandwidth == 0) return shared_transfer_time(platform, route, bytes, bytes / narrowest);
  const auto [latency, in_stages] = delays_of(platform, route, bytes);
  const double hops = flow.forwarding == Forwarding::cut_through ? std::min(limited, 1.0) : limited;
  return hops * bytes / flow.bandwidth + latency + in_stages;
}

double circuit_transfer_time(const Fabric& fabric, const Flow& flow, std::size_t hops, double bytes) {
  const double rate = fabric.circuit_rate() * static_cast<double>(circuits_needed(flow, fabric));
  return bytes / rate + fabric.circuit_latency(hops);
}

double lone_transfer_time(const Platform& platform, const TaskGraph& graph, const Replica& replica,
                          std::size_t connection, double input) {
  const Flow& flow = graph.flow_of(connection);
  const Route& route = replica.routes[connection];
  const double bytes = graph.mean_bytes(connection, input);
  const Fabric* fabric = circuit_fabric_of(platform, graph, replica, connection);
  if (fabric == nullptr) return lone_transfer_time(platform, flow, route, bytes);
  return circuit_transfer_time(*fabric, flow, route.size(), bytes);
}

double uncontended_time(const Platform& platform, const TaskGraph& graph, const Replica& replica, double input,
                        std::vector<double>* starts) {
  if (starts != nullptr) starts->assign(graph.instances.size(), infinity);
  SmallVector<double, 16> transfers;
  for (std::size_t connection = 0; connection < graph.connections.size(); ++connection)
    transfers.push_back(lone_transfer_time(platform, graph, replica, connection, input));
  const auto task_end = [&](std::size_t instance, double start) {
    if (starts != nullptr) (*starts)[instance] = std::min((*starts)[instance], start);
    return start + mean_task_time(platform, graph.task_of(instance), replica.bindings[instance], input);
  };
  const auto transfer_end = [&](std::size_t connection, double start) { return start + transfers[connection]; };
  return end_of_critical_path(graph, 0, task_end, transfer_end);
}

SiteId site_of_work(const Platform& platform, const TaskGraph& graph, std::span<const Replica> replicas, double input,
                    SiteId preferred) {
  SmallVector<std::pair<SiteId, double>, 4> times;
  for (const Replica& replica : replicas) {
    for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
      const Binding& binding = replica.bindings[instance];
      if (graph.task_of(instance).spare) continue;
      const SiteId site = platform.devices[binding.device].site;
      auto known = std::ranges::find_if(times, [&](const auto& entry) { return entry.first == site; });
      if (known == times.end()) known = times.emplace(times.end(), site, 0);
      const Task& task = graph.task_of(instance);
      known->second += static_cast<double>(task.rounds) * mean_task_time(platform, task, binding, input);
    }
  }
  if (times.empty()) return preferred;
  const auto rank = [&](const auto& entry) { return std::pair(entry.second, entry.first == preferred); };
  return std::ranges::max_element(times, {}, rank)->first;
}

}  // namespace kumosim
