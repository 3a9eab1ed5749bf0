#include "model/node_room.hpp"

#include <map>

namespace kumosim {
namespace {

std::size_t main_dimension(const DeviceType& type) {
  for (const std::size_t dimension : {cores, memory, logic}) {
    if (type.capacity[dimension] > 0) return dimension;
  }
  return share;
}

}  // namespace

SmallVector<NodeId, 4> nodes_of(const Platform& platform, const Claims& claims) {
  SmallVector<NodeId, 4> nodes;
  for (const Claim& claim : claims) {
    const DeviceId device = platform.resources.device(claim.resource);
    if (!device.valid()) break;
    if (nodes.empty() || nodes.back() != platform.devices[device].node) nodes.push_back(platform.devices[device].node);
  }
  return nodes;
}

std::vector<NodeId> sample_nodes(const Platform& platform) {
  std::vector<NodeId> samples;
  for (const IdRange<SiteId>& tier : platform.tier_sites) {
    if (tier.count == 0) continue;
    for (const PoolId pool : platform.sites[tier.at(0)].pools) {
      const NodeId node = platform.devices[platform.devices_in(pool)[0]].node;
      if (samples.empty() || samples.back() != node) samples.push_back(node);
    }
  }
  return samples;
}

RoomScale::RoomScale(const Platform& platform) {
  using Measure = std::pair<std::string_view, std::size_t>;
  std::map<Measure, double> largest;
  for (const NodeId node : sample_nodes(platform)) {
    std::map<Measure, double> own;
    for (const DeviceId device : platform.nodes[node].devices) {
      const DeviceType& type = platform.type_of(device);
      const Measure measure(type.kind, main_dimension(type));
      own[measure] += static_cast<double>(type.capacity[measure.second]);
      largest[measure] = std::max(largest[measure], own[measure]);
    }
  }
  for (const DeviceType* type : platform.device_types) {
    dimensions_.push_back(main_dimension(*type));
    const double most = largest[{type->kind, dimensions_.back()}];
    weights_.push_back(type->sharing == Sharing::reserved && most > 0 ? 1 / most : 0);
  }
}

}  // namespace kumosim
