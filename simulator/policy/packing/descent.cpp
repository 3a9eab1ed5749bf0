#include "policy/packing/descent.hpp"

namespace kumosim {

void Descent::begin(const Platform& platform, const Workload& workload, Random random) {
  fragmentation_ = Fragmentation(platform, workload, settings_);
  scale_ = RoomScale(platform);
  if (breaks_ties_at_random()) order.seed = random() | 1U;
  remember_scores(platform);
}

double Descent::waste_on(const Mapping& mapping, NodeId node) const {
  const auto free = [&](DeviceId device, std::size_t dimension) { return mapping.free(device, dimension); };
  return waste_of(fragmentation_.room_of(mapping.platform(), node, free));
}

/// Of GPUs that differ, the one that leaves the least waste; otherwise the fullest device.
bool Descent::place_one(Mapping& mapping, std::size_t instance, NodeId node) const {
  const Platform& platform = mapping.platform();
  const Mapping::Devices eligible = mapping.eligible(instance);
  SmallVector<std::pair<double, DeviceId>, 8> unlike;
  for (const DeviceId device : platform.nodes[node].devices) {
    if ((eligible.size() == 1 && eligible[0] != device) || !mapping.fits(instance, device)) continue;
    const double left = mapping.tightest_score(instance, device);
    const auto is_like = [&](const auto& known) {
      return known.first == left && platform.devices[known.second].type == platform.devices[device].type;
    };
    if (std::ranges::none_of(unlike, is_like)) unlike.emplace_back(left, device);
  }
  if (unlike.empty()) return false;
  const auto rank = [&](const auto& candidate) {
    if (!fragmentation_.is_gpu(platform.devices[candidate.second].type)) return std::pair(0.0, candidate.first);
    mapping.assign(instance, candidate.second);
    const double waste = waste_on(mapping, node);
    mapping.unassign(instance);
    return std::pair(waste, candidate.first);
  };
  DeviceId best = unlike[0].second;
  std::pair least(infinity, infinity);
  for (std::uint32_t i = 0; i < unlike.size() && unlike.size() > 1; ++i) {
    const std::pair own = rank(unlike[i]);
    if (own < least) best = unlike[i].second;
    least = std::min(least, own);
  }
  mapping.assign(instance, best);
  return true;
}

double Descent::place(Mapping& mapping, std::span<const std::size_t> instances, NodeId node) {
  const auto free = [&](DeviceId device, std::size_t dimension) { return mapping.free(device, dimension); };
  const auto has_room = [&](DeviceId device) { return mapping.fits(instances.back(), device); };
  if (std::ranges::none_of(mapping.platform().nodes[node].devices, has_room)) return infinity;
  const GpuRoom before = fragmentation_.room_of(mapping.platform(), node, free);
  for (const std::size_t instance : instances) {
    if (!place_one(mapping, instance, node)) return infinity;
  }
  const double rise = waste_on(mapping, node) - waste_of(before);
  return score_of(rise, scale_.of(mapping.platform(), node, free)) + mapping.load_met(instances);
}

}  // namespace kumosim
