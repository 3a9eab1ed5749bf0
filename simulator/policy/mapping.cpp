#include "policy/mapping.hpp"

#include <algorithm>
#include <utility>

namespace kumosim {

Mapping::Mapping(const Context& context, std::span<Slot> slots, std::span<const Devices> eligible)
    : context_(context), slots_(slots), eligible_(eligible) {
  if (slots.size() > 1) context.scratch.taken.resize(platform().devices.size());
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    variants_.push_back(&application().task_of(slot).variants[slots[slot].variant]);
    if (device(slot).valid()) assign(slot, device(slot));
  }
}

Mapping::~Mapping() {
  for (const Slot& slot : slots_) {
    if (slots_.size() > 1 && slot.device.valid()) context_.scratch.taken[slot.device] = {};
  }
}

bool Mapping::crowds_a_sibling(std::size_t slot, NodeId node) const {
  const auto [first, last] = spread_.equal_range(node);
  return std::any_of(first, last, [&](const auto& other) {
    return &application().task_of(other.second) == &application().task_of(slot);
  });
}

bool Mapping::fits(std::size_t slot, DeviceId device) const {
  const Demand& wanted = demand(slot, device);
  if (!wanted.runs) return false;
  for (std::size_t d = 0; d < dimension_count; ++d) {
    if (wanted.claim[d] > 0 && wanted.claim[d] > free(device, d)) return false;
  }
  const auto is_avoided = [&](LinkId link) { return context_.avoided.contains(link); };
  if (!context_.avoided.empty() && std::ranges::any_of(platform().links_to(device), is_avoided)) return false;
  const NodeId node = platform().devices[device].node;
  return health().up(device) && (!request().pin.node.valid() || request().pin.node == node) &&
         (spread_.empty() || !crowds_a_sibling(slot, node));
}

void Mapping::assign(std::size_t slot, DeviceId device) {
  slots_[slot].device = device;
  if (slots_.size() == 1) return;
  for (std::size_t d = 0; d < dimension_count; ++d) context_.scratch.taken[device][d] += demand(slot, device).claim[d];
  if (application().task_of(slot).spread) spread_.emplace(platform().devices[device].node, slot);
}

void Mapping::unassign(std::size_t slot) {
  const DeviceId old = std::exchange(slots_[slot].device, {});
  if (slots_.size() == 1 || !old.valid()) return;
  for (std::size_t d = 0; d < dimension_count; ++d) context_.scratch.taken[old][d] -= demand(slot, old).claim[d];
  const auto [first, last] = spread_.equal_range(platform().devices[old].node);
  if (const auto own = std::find_if(first, last, [&](const auto& entry) { return entry.second == slot; }); own != last)
    spread_.erase(own);
}

double Mapping::first_free_score(DeviceId device) const {
  return platform().type_of(device).sharing == Sharing::reserved
             ? 0
             : static_cast<double>(platform().type_of(device).capacity[share] - free(device, share));
}

template <class Range>
double Mapping::take_best(std::size_t slot, const Range& devices, const Score& score) {
  DeviceId best;
  double least = infinity;
  for (const DeviceId device : devices) {
    if (!fits(slot, device)) continue;
    const double value = score(slot, device);
    if (value < least) best = device;
    least = std::min(least, value);
    if (least == 0) break;
  }
  if (best.valid()) assign(slot, best);
  return least;
}

double Mapping::fill_node(std::span<const std::size_t> slots, NodeId node, const Score& score) {
  double total = 0;
  for (std::size_t i = 0; i < slots.size() && total != infinity; ++i)
    total += take_best(slots[i], platform().nodes[node].devices, score);
  return total;
}

bool Mapping::fill_together(std::size_t leader, const Score& score) {
  SmallVector<std::size_t, 9> open;
  NodeId best;
  const auto add = [&](std::size_t slot) {
    if (device(slot).valid()) best = platform().devices[device(slot)].node;
    if (!device(slot).valid()) open.push_back(slot);
  };
  add(leader);
  for (const InstanceId follower : application().instances[leader - first_of_replica(leader)].followers)
    add(first_of_replica(leader) + follower);
  const std::span<const std::size_t> group(open.data(), open.size());
  double least = best.valid() ? 0 : infinity;
  NodeId tried;
  for (const DeviceId candidate : eligible_[leader]) {
    if (least == 0) break;
    if (!fits(leader, candidate) ||
        std::exchange(tried, platform().devices[candidate].node) == platform().devices[candidate].node)
      continue;
    const double total = fill_node(group, tried, score);
    for (const std::size_t slot : group) unassign(slot);
    if (total < least) best = tried;
    least = std::min(least, total);
  }
  return best.valid() && fill_node(group, best, score) != infinity;
}

bool Mapping::fill(const Score& score) {
  for (std::size_t slot = 0; slot < size(); ++slot) {
    if (device(slot).valid()) continue;
    const Instance& instance = application().instances[slot - first_of_replica(slot)];
    const bool found = instance.leader.valid()      ? fill_together(first_of_replica(slot) + instance.leader, score)
                       : instance.followers.empty() ? take_best(slot, eligible_[slot], score) != infinity
                                                    : fill_together(slot, score);
    // A spare with no eligible device has been used up.
    if (!found && !(application().task_of(slot).spare && eligible_[slot].empty())) return false;
  }
  return true;
}

std::vector<std::pair<std::size_t, std::size_t>> Mapping::joined_slots() const {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t first = 0; first < size(); first += application().instances.size()) {
    for (const Connection& connection : application().connections) {
      if (connection.from.valid() && connection.to.valid())
        pairs.emplace_back(first + connection.from, first + connection.to);
    }
  }
  return pairs;
}

IdRange<FabricId> Mapping::fabrics() const {
  for (std::size_t slot = 0; slot < size(); ++slot) {
    if (device(slot).valid() || eligible_[slot].empty()) continue;
    const IdRange<FabricId> found = platform().sites[platform().devices[eligible_[slot][0]].site].fabrics;
    if (found.count > 0) return found;
  }
  return {};
}

std::vector<std::size_t> Mapping::slots_for(const Fabric& fabric) const {
  std::vector<std::size_t> result;
  for (std::size_t slot = 0; slot < size(); ++slot) {
    const Instance& instance = application().instances[slot - first_of_replica(slot)];
    const bool whole_site = eligible_[slot].data() == platform().devices_in(fabric.site).data() &&
                            eligible_[slot].size() == platform().sites[fabric.site].devices.count;
    if (device(slot).valid() || !whole_site || instance.leader.valid() || !instance.followers.empty()) continue;
    if (std::ranges::any_of(fabric.boards, [&](DeviceId board) { return demand(slot, board).runs; }))
      result.push_back(slot);
  }
  return result;
}

bool fill_first_free(Mapping& mapping) {
  return mapping.fill([&](std::size_t, DeviceId device) { return mapping.first_free_score(device); });
}

}  // namespace kumosim
