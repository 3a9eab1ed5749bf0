#pragma once

#include <span>
#include <vector>

#include "model/node_index.hpp"

namespace kumosim {

/// What is free of every resource, and what load is offered to those that are shared. It is a plain value: copy it to
/// ask "what if". Slot words hold a bit for each free slot, so adding and subtracting work for them as for amounts.
class Ledger {
public:
  /// With nothing reserved.
  explicit Ledger(const Platform& platform);

  [[nodiscard]] Amount free(ResourceId resource) const {
    return ResourceIds::is_gauge(resource) ? INT64_MAX / 2 : free_[resource];
  }
  [[nodiscard]] std::span<const Amount> free(DeviceId device) const {
    return {&free_[ResourceIds::of(device, 0)], dimension_count};
  }
  [[nodiscard]] std::span<const Amount> free(IdRange<ResourceId> range) const {
    return std::span(free_).subspan(range.first, range.count);
  }
  [[nodiscard]] bool is_slot_word(ResourceId resource) const { return ids_.is_slot_word(resource); }
  [[nodiscard]] Amount reading(ResourceId gauge) const {
    const std::size_t number = ResourceIds::gauge_number(gauge);
    return number < readings_.size() ? readings_[number] : 0;
  }
  /// The share of a part that all its tenants want.
  [[nodiscard]] double busy_share(Gauges gauges) const {
    return gauge_share(reading(gauges.load) + reading(gauges.presence));
  }
  /// Counts the changes to gauges and channels, on which predictions depend.
  [[nodiscard]] std::size_t version() const { return version_; }

  [[nodiscard]] bool fits(const Claim& claim) const {
    const Amount left = free(claim.resource);
    return is_slot_word(claim.resource) ? (left & claim.amount) == claim.amount : left >= claim.amount;
  }
  [[nodiscard]] bool fits(const Claims& claims) const;
  /// How many such claims a device has room for, up to `most`.
  [[nodiscard]] std::size_t copies_that_fit(DeviceId device, const Resources& claim, std::size_t most) const {
    for (std::size_t d = 0; d < dimension_count; ++d) {
      const Amount left = free(device)[d];
      if (claim[d] == 0) continue;
      if (left < claim[d]) return 0;
      if (most > 1) most = std::min(most, static_cast<std::size_t>(left / claim[d]));
    }
    return most;
  }
  /// False only if the amounts cannot fit even when all devices are added together. Far cheaper than trying.
  [[nodiscard]] bool may_fit(const std::array<double, dimension_count>& amounts) const {
    for (std::size_t d = 0; d < dimension_count; ++d) {
      if (amounts[d] > 0 && amounts[d] > totals_[d] * (1 + 1e-9)) return false;
    }
    return true;
  }

  /// What all devices together have left of each dimension.
  [[nodiscard]] const std::array<double, dimension_count>& totals() const { return totals_; }
  /// The nodes of a site by their room, until the next change. See NodeIndexes::find() for when it is null.
  [[nodiscard]] const NodeIndex* index(const Platform& platform, SiteId site, NodeOrder order = {}) const {
    NodeIndex* index = indexes_.find(platform, site, order);
    if (index != nullptr) index->refresh(*this);
    return index;
  }

  void reserve(const Claims& claims);
  void release(const Claims& claims);
  /// Of the resources of these claims, keeps only what is free in the other ledger too.
  void intersect(const Ledger& other, const Claims& claims);
  /// What `wanted` needs beyond `held`.
  [[nodiscard]] Claims beyond(const Claims& wanted, const Claims& held) const;

  bool operator==(const Ledger& other) const { return free_ == other.free_; }

private:
  void add(ResourceId resource, std::uint64_t amount);
  void add_to_gauge(ResourceId gauge, std::uint64_t amount);

  std::vector<Amount> free_;
  std::vector<Amount> readings_;  // up to the last gauge that has been used
  std::size_t version_ = 0;
  std::array<double, dimension_count> totals_{};
  ResourceIds ids_;
  mutable NodeIndexes indexes_;
};

}  // namespace kumosim
