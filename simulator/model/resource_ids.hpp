#pragma once

#include "model/resources.hpp"

namespace kumosim {

/// What the tenants of a shared device or channel ask of it.
struct Gauges {
  ResourceId load;      ///< rate x time
  ResourceId presence;  ///< the same for bursts and closed loops, which go only as fast as they are served
};

/// Numbers all that can be reserved: each device's dimensions, then the channels, then the words of STDM slots.
/// Gauges come far behind, and are not counted. No other code knows this order.
class ResourceIds {
public:
  ResourceIds() = default;
  ResourceIds(std::size_t devices, std::size_t channels)
      : first_channel_(devices * dimension_count),
        first_slot_word_(first_channel_ + channels),
        count_(first_slot_word_) {}

  IdRange<ResourceId> add_slot_words(std::size_t words) {
    const IdRange<ResourceId> added{static_cast<std::uint32_t>(count_), static_cast<std::uint32_t>(words)};
    count_ += words;
    return added;
  }
  [[nodiscard]] std::size_t count() const { return count_; }

  static ResourceId of(DeviceId device, std::size_t dimension) {
    return ResourceId(device * dimension_count + dimension);
  }
  [[nodiscard]] ResourceId of(ChannelId channel) const { return ResourceId(first_channel_ + channel); }

  /// Not valid if the resource is of another kind.
  [[nodiscard]] DeviceId device(ResourceId resource) const {
    return resource < first_channel_ ? DeviceId(resource / dimension_count) : DeviceId();
  }
  /// Of a device's resource.
  static std::size_t dimension(ResourceId resource) { return resource % dimension_count; }
  /// Not valid if the resource is of another kind.
  [[nodiscard]] ChannelId channel(ResourceId resource) const {
    const bool is_channel = resource >= first_channel_ && resource < first_slot_word_;
    return is_channel ? ChannelId(resource - first_channel_) : ChannelId();
  }
  [[nodiscard]] IdRange<ResourceId> slot_words() const {
    return {static_cast<std::uint32_t>(first_slot_word_), static_cast<std::uint32_t>(count_ - first_slot_word_)};
  }
  [[nodiscard]] bool is_slot_word(ResourceId resource) const {
    return resource >= first_slot_word_ && resource < count_;
  }

  static Gauges gauges_of(DeviceId device) { return gauges_at(4 * device); }
  static Gauges gauges_of(ChannelId channel) { return gauges_at(4 * channel + 2); }
  static bool is_gauge(ResourceId resource) { return resource >= first_gauge; }
  /// From 0.
  static std::size_t gauge_number(ResourceId gauge) { return gauge - first_gauge; }
  /// Not valid if it is a channel's.
  static DeviceId gauged_device(ResourceId gauge) {
    return gauge % 4 < 2 ? DeviceId(gauge_number(gauge) / 4) : DeviceId();
  }
  /// Not valid if it is a device's.
  static ChannelId gauged_channel(ResourceId gauge) {
    return gauge % 4 < 2 ? ChannelId() : ChannelId(gauge_number(gauge) / 4);
  }

private:
  static constexpr std::size_t first_gauge = std::size_t{1} << 31U;
  static Gauges gauges_at(std::size_t number) {
    return {ResourceId(first_gauge + number), ResourceId(first_gauge + number + 1)};
  }

  std::size_t first_channel_ = 0;
  std::size_t first_slot_word_ = 0;
  std::size_t count_ = 0;
};

}  // namespace kumosim
