#pragma once

#include <map>
#include <memory>
#include <set>

#include "core/random.hpp"
#include "model/node_room.hpp"

namespace kumosim {

class Ledger;

/// The order in which nodes win ties: that of the platform, or a random one.
struct NodeOrder {
  std::uint64_t seed = 0;  ///< 0 for the platform's

  /// Lower comes first.
  [[nodiscard]] std::uint64_t turn_of(NodeId node) const { return (seed == 0 ? 0 : hash_of(seed, node) << 32U) | node; }
  static NodeId node_of(std::uint64_t turn) { return NodeId(turn & UINT32_MAX); }
  bool operator==(const NodeOrder&) const = default;
};

/// The nodes of one site in classes, by their room. Nodes of a class are of one group and have the same free and the
/// same load, so that trying one tells of them all.
class NodeIndex {
public:
  struct Key {
    double room = 0;
    std::uint64_t state = 0;  ///< a hash, which is the same in every ledger

    auto operator<=>(const Key&) const = default;
  };
  using Turns = std::set<std::uint64_t>;
  using Classes = std::map<Key, Turns>;

  NodeIndex(const Platform& platform, const RoomScale& scale, SiteId site, NodeOrder order);

  [[nodiscard]] NodeOrder order() const { return order_; }
  void touch(NodeId node);
  /// Up to date with the ledger, if every change to it has been told by touch().
  const Classes& classes(const Ledger& ledger);

private:
  struct Entry {
    std::optional<Classes::iterator> in;
    bool is_stale = true;
  };

  [[nodiscard]] Key key_of(NodeId node, const Ledger& ledger) const;

  const Platform& platform_;
  const RoomScale& scale_;
  IdRange<NodeId> nodes_;
  NodeOrder order_;
  Classes classes_;
  std::vector<Entry> entries_;
  std::vector<NodeId> stale_;
};

/// The indexes of one ledger. A copy starts without any, since most copies are asked too little to repay them.
class NodeIndexes {
public:
  NodeIndexes() = default;
  NodeIndexes(const NodeIndexes& /*other*/) {}
  NodeIndexes(NodeIndexes&&) = default;
  NodeIndexes& operator=(NodeIndexes other) noexcept {
    built_ = std::move(other.built_);
    scans_ = other.scans_;
    return *this;
  }
  ~NodeIndexes() = default;

  void touch(DeviceId device) {
    if (built_) touch_built(device);
  }
  /// Null if it is still cheaper to look at every node, as the caller would otherwise do `scans` times.
  NodeIndex* find(const Platform& platform, SiteId site, NodeOrder order, std::size_t scans);

private:
  struct Built {
    const Platform& platform;
    RoomScale scale;
    std::vector<std::vector<std::unique_ptr<NodeIndex>>> of_site;
  };

  void touch_built(DeviceId device);

  std::unique_ptr<Built> built_;
  std::size_t scans_ = 0;
};

}  // namespace kumosim
