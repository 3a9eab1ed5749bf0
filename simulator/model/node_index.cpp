#include "model/node_index.hpp"

#include "model/ledger.hpp"

namespace kumosim {

NodeIndex::NodeIndex(const Platform& platform, const RoomScale& scale, SiteId site, NodeOrder order)
    : platform_(platform), scale_(scale), nodes_(platform.sites[site].nodes), order_(order), entries_(nodes_.count) {
  for (const NodeId node : nodes_) stale_.push_back(node);
}

void NodeIndex::touch(NodeId node) {
  Entry& entry = entries_[node - nodes_.first];
  if (!entry.is_stale) stale_.push_back(node);
  entry.is_stale = true;
}

NodeIndex::Key NodeIndex::key_of(NodeId node, const Ledger& ledger) const {
  constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;
  Key key{scale_.of(platform_, node, [&](DeviceId device, std::size_t d) { return ledger.free(device)[d]; })};
  for (const DeviceId device : platform_.nodes[node].devices) {
    const Gauges gauges = ResourceIds::gauges_of(device);
    auto state = static_cast<std::uint64_t>(ledger.reading(gauges.load) + ledger.reading(gauges.presence));
    for (const Amount free : ledger.free(device)) state = state * spread + static_cast<std::uint64_t>(free);
    key.state += hash_of(platform_.devices[device].pool, state);  // a sum, so that like devices may trade places
  }
  return key;
}

NodeIndex::Classes::iterator NodeIndex::class_with(Key key) {
  const auto [found, is_new] = classes_.try_emplace(key);
  if (!is_new) return found;
  if (unused_numbers_.empty()) unused_numbers_.push_back(static_cast<std::uint32_t>(classes_.size() - 1));
  found->second.number = unused_numbers_.back();
  unused_numbers_.pop_back();
  return found;
}

void NodeIndex::take_out(Classes::iterator from, std::uint64_t turn) {
  Class& left = from->second;
  left.turns.erase(turn);
  if (!left.turns.empty()) {
    left.first = *left.turns.begin();
    return;
  }
  unused_numbers_.push_back(left.number);
  classes_.erase(from);
}

void NodeIndex::refresh(const Ledger& ledger) {
  for (const NodeId node : stale_) {
    Entry& entry = entries_[node - nodes_.first];
    entry.is_stale = false;
    const auto now_in = class_with(key_of(node, ledger));
    if (entry.in == now_in) continue;
    const std::uint64_t turn = order_.turn_of(node);
    if (entry.in) take_out(*entry.in, turn);
    entry.in = now_in;
    now_in->second.turns.insert(turn);
    now_in->second.first = *now_in->second.turns.begin();
  }
  stale_.clear();
}

void NodeIndexes::touch_built(DeviceId device) {
  const Device& touched = built_->platform.devices[device];
  for (const auto& index : built_->of_site[touched.site]) index->touch(touched.node);
}

NodeIndex* NodeIndexes::find(const Platform& platform, SiteId site, NodeOrder order) {
  constexpr std::size_t scans_that_pay = 24;
  if (platform.sites[site].nodes.count <= few_nodes) return nullptr;
  ++scans_;
  if (scans_ < scans_that_pay) return nullptr;
  if (!built_) {
    built_ = std::make_unique<Built>(Built{platform, RoomScale(platform), {}});
    built_->of_site.resize(platform.sites.size());
  }
  std::vector<std::unique_ptr<NodeIndex>>& indexes = built_->of_site[site];
  for (const auto& index : indexes) {
    if (index->order() == order) return index.get();
  }
  return indexes.emplace_back(std::make_unique<NodeIndex>(platform, built_->scale, site, order)).get();
}

}  // namespace kumosim
