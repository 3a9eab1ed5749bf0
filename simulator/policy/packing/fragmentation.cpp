#include "policy/packing/fragmentation.hpp"

#include <cmath>

namespace kumosim {

void GpuRoom::add(std::uint32_t type, Amount free) {
  const auto is_like = [&](const Gpus& known) { return known.type == type && known.free == free; };
  const auto like = std::ranges::find_if(gpus, is_like);
  if (like == gpus.end()) {
    gpus.push_back({type, free, 1});
  } else {
    ++like->count;
  }
}

Amount GpuRoom::all_free() const {
  Amount all = 0;
  for (const Gpus& like : gpus) all += like.free * like.count;
  return all;
}

/// Each task counts with its first variant.
Fragmentation::Pod Fragmentation::pod_of(const TaskGraph& graph, std::size_t leader) const {
  Pod pod;
  const auto add = [&](std::size_t instance) {
    const Variant& variant = graph.task_of(instance).variants[0];
    if (variant.device.text != "gpu") {
      pod.cores += variant.needs[cores];
      return;
    }
    ++pod.gpus;
    pod.parts.resize(is_gpu_.size());
    for (std::size_t type = 0; type < is_gpu_.size(); ++type) {
      const Demand& demand = variant.demands[type];
      const Amount part = demand.runs ? static_cast<Amount>(demand.fraction * whole + 1e-3) : whole + 1;
      pod.parts[type] = std::max(pod.parts[type], part);
    }
  };
  add(leader);
  std::ranges::for_each(graph.instances[leader].followers, add);
  if (pod.gpus == 0) pod.parts.assign(is_gpu_.size(), whole + 1);
  return pod;
}

Fragmentation::Fragmentation(const Platform& platform, const Workload& workload, Settings settings) {
  for (const DeviceType* type : platform.device_types)
    is_gpu_.push_back(type->kind == "gpu" && type->sharing == Sharing::reserved ? 1 : 0);
  std::map<Pod, double> counts;
  double all = 0;
  double cores_asked = 0;
  double gpus_asked = 0;
  for (const auto& [id, requests] : workload.stated_mix) {
    const Application& application = workload.applications[id];
    const double count = requests * static_cast<double>(application.serving.replicas);
    for (std::size_t instance = 0; instance < application.graph.instances.size(); ++instance) {
      if (application.graph.instances[instance].leader.valid()) continue;
      const Pod pod = pod_of(application.graph, instance);
      if (pod.gpus == 0 && !settings.counts_cpu_pods) continue;
      counts[pod] += count;
      all += count;
      if (pod.gpus == 0 || pod.parts.empty()) continue;
      cores_asked += count * static_cast<double>(pod.cores);
      gpus_asked += count * static_cast<double>(pod.gpus * std::ranges::min(pod.parts));
    }
  }
  cores_a_gpu_ = gpus_asked > 0 ? cores_asked / gpus_asked : 0;
  typical_.assign(counts.begin(), counts.end());
  std::ranges::stable_sort(typical_, std::greater(), &std::pair<Pod, double>::second);
  double covered = 0;
  std::size_t kept = 0;
  for (; kept < typical_.size() && !at_most(settings.coverage * all, covered); ++kept) covered += typical_[kept].second;
  typical_.resize(kept);
  for (auto& [pod, weight] : typical_) weight /= covered;
}

double Fragmentation::of(const GpuRoom& room) const {
  const Amount all = room.all_free();
  if (all == 0) return 0;
  double mean = 0;
  for (const auto& [pod, weight] : typical_) {
    // Products, not branches, which would be mispredicted half the time.
    Amount usable = 0;
    Amount places = 0;
    for (const GpuRoom::Gpus& like : room.gpus) {
      const Amount count = like.count * static_cast<Amount>(like.free >= pod.parts[like.type]);
      usable += count * like.free;
      places += count;
    }
    usable *= static_cast<Amount>(places >= pod.gpus) * static_cast<Amount>(pod.cores <= room.cores);
    mean += weight * static_cast<double>(all - usable);
  }
  return mean / whole;
}

}  // namespace kumosim
