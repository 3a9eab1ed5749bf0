#pragma once

#include <cstddef>
#include <cstdint>

namespace kumosim {

/// An index that cannot be given where another kind of index is meant.
template <class Tag>
class Id {
public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}
  constexpr operator std::size_t() const { return index_; }
  [[nodiscard]] constexpr bool valid() const { return index_ != UINT32_MAX; }

private:
  std::uint32_t index_ = UINT32_MAX;
};

/// Consecutive ids.
template <class IdType>
struct IdRange {
  struct Iterator {
    using value_type = IdType;
    using difference_type = std::ptrdiff_t;

    std::uint32_t index = 0;

    IdType operator*() const { return IdType(index); }
    Iterator& operator++() { return ++index, *this; }
    Iterator operator++(int) { return {index++}; }
    bool operator==(const Iterator&) const = default;
  };

  std::uint32_t first = 0;
  std::uint32_t count = 0;

  [[nodiscard]] IdType at(std::size_t index) const { return IdType(first + index); }
  [[nodiscard]] bool contains(IdType id) const { return id >= first && id < first + count; }
  [[nodiscard]] Iterator begin() const { return {first}; }
  [[nodiscard]] Iterator end() const { return {first + count}; }
};

using TierId = Id<struct TierTag>;
using SiteId = Id<struct SiteTag>;
using NodeId = Id<struct NodeTag>;
using DeviceId = Id<struct DeviceTag>;
using PoolId = Id<struct PoolTag>;
using LinkId = Id<struct LinkTag>;
using ChannelId = Id<struct ChannelTag>;
using FabricId = Id<struct FabricTag>;
using ResourceId = Id<struct ResourceTag>;
using ApplicationId = Id<struct ApplicationTag>;
using TaskId = Id<struct TaskTag>;
using InstanceId = Id<struct InstanceTag>;
using ConnectionId = Id<struct ConnectionTag>;
using RepeatId = Id<struct RepeatTag>;
using RequestId = Id<struct RequestTag>;

}  // namespace kumosim
