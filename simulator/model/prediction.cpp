#include "model/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "model/critical_path.hpp"
#include "model/router.hpp"
#include "model/tcp.hpp"

namespace kumosim {
namespace {

/// How long a replica's transfers take when no other flow is under way.
class LoneTransfers {
public:
  LoneTransfers(const Platform& platform, const TaskGraph& graph, const Replica& replica, double input)
      : platform_(platform), graph_(graph), replica_(replica), input_(input) {
    for (std::size_t connection = 0; connection < graph.connections.size(); ++connection) {
      if (!meets_its_flow(connection)) continue;
      add_load(connection, replica.routes[connection], 1);
      if (platform.network == Network::tcp)
        add_load(connection, way_back(platform, replica.routes[connection]), tcp::acknowledgements);
    }
  }

  [[nodiscard]] double time(std::size_t connection) const {
    const Flow& flow = graph_.flow_of(connection);
    const Route& route = replica_.routes[connection];
    const double size = graph_.mean_bytes(connection, input_);
    if (const Fabric* fabric = circuit_fabric_of(platform_, graph_, replica_, connection)) {
      const double rate = fabric->circuit_rate() * static_cast<double>(circuits_needed(flow, *fabric));
      return size / rate + fabric->circuit_latency(route.size());
    }
    double latency = 0;
    double in_stages = 0;
    double limited = 0;
    for (const ChannelId channel : route) {
      const LinkType& link = platform_.type_of(channel);
      latency += link.latency;
      in_stages += link.stage_delay(size);
      if (link.rate() != infinity) ++limited;
    }
    if (flow.bandwidth > 0) {
      const double hops = flow.forwarding == Forwarding::cut_through ? std::min(limited, 1.0) : limited;
      return hops * size / flow.bandwidth + latency + in_stages;
    }
    const double sending = shared_sending(connection, size);
    if (platform_.network == Network::fair) return sending + latency + in_stages;
    return tcp::latency_factor * latency +
           std::max(sending, size / tcp::window_limit(latency)) / tcp::bandwidth_factor + in_stages;
  }

private:
  /// Whether it may share a channel with its flow's other connections, with its acknowledgements, or with itself.
  [[nodiscard]] bool meets_its_flow(std::size_t connection) const {
    const Flow& flow = graph_.flow_of(connection);
    if (flow.bandwidth > 0) return false;
    const auto is_half_duplex = [&](ChannelId channel) { return platform_.type_of(channel).half_duplex; };
    return flow.has_many_connections || std::ranges::any_of(replica_.routes[connection], is_half_duplex);
  }

  [[nodiscard]] std::uint64_t key_of(std::size_t connection, ChannelId channel) const {
    const ChannelId cell = platform_.cell_of(channel);
    return std::uint64_t{graph_.connections[connection].wave} << 32U | (cell.valid() ? cell : channel);
  }

  void add_load(std::size_t connection, const Route& route, double part) {
    const double bytes = part * graph_.mean_bytes(connection, input_);
    for (const ChannelId channel : route)
      busy_[key_of(connection, channel)] += bytes / platform_.type_of(channel).rate();
  }

  [[nodiscard]] double shared_sending(std::size_t connection, double size) const {
    const bool is_alone = !meets_its_flow(connection);
    double sending = 0;
    for (const ChannelId channel : replica_.routes[connection]) {
      const LinkType& link = platform_.type_of(channel);
      sending =
          std::max(sending, is_alone || link.fat_pipe ? size / link.rate() : busy_.at(key_of(connection, channel)));
    }
    return sending;
  }

  const Platform& platform_;
  const TaskGraph& graph_;
  const Replica& replica_;
  double input_;
  std::unordered_map<std::uint64_t, double> busy_;  // the seconds for which one wave's connections fill a channel
};

}  // namespace

double mean_task_time(const Platform& platform, const Task& task, const Binding& binding, double input) {
  const double own_input = input / static_cast<double>(task.parts);
  return task.variants[binding.variant].time.mean(own_input) / platform.type_of(binding.device).speed;
}

double predict_response_time(const Platform& platform, const TaskGraph& graph, const Replica& replica, double input,
                             std::vector<double>* starts) {
  const LoneTransfers transfers(platform, graph, replica, input);
  if (starts != nullptr) starts->assign(graph.instances.size(), infinity);
  const auto task_end = [&](std::size_t instance, double start) {
    if (starts != nullptr) (*starts)[instance] = std::min((*starts)[instance], start);
    return start + mean_task_time(platform, graph.task_of(instance), replica.bindings[instance], input);
  };
  const auto transfer_end = [&](std::size_t connection, double start) { return start + transfers.time(connection); };
  return CriticalPath(graph, 0, task_end, transfer_end).follow();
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

std::size_t circuits_needed(const Flow& flow, const Fabric& fabric) {
  return static_cast<std::size_t>(std::clamp(std::ceil(flow.bandwidth / fabric.circuit_rate() - 1e-9), 1.0, 4096.0));
}

const Fabric* circuit_fabric_of(const Platform& platform, const TaskGraph& graph, const Replica& replica,
                                std::size_t connection) {
  const Connection& joined = graph.connections[connection];
  if (platform.fabrics.empty() || joined.has_source()) return nullptr;
  return platform.circuit_fabric(replica.bindings[joined.from].device, replica.bindings[joined.to].device);
}

double reload_time(const Platform& platform, const Replica& after, const Replica& before) {
  double time = 0;
  for (std::size_t i = 0; i < after.bindings.size(); ++i) {
    const Binding& binding = after.bindings[i];
    const bool stays = before.bindings.size() == after.bindings.size() && before.bindings[i] == binding;
    if (!binding.device.valid() || stays) continue;
    const DeviceType& device = platform.type_of(binding.device);
    time = std::max(time, device.clear_time + device.load_time);
  }
  return time;
}

}  // namespace kumosim
