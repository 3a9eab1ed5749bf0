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

    bool operator<(const Key& other) const { return std::pair(room, state) < std::pair(other.room, other.state); }
  };
  using Turns = std::set<std::uint64_t>;
  struct Class {
    Turns turns;
    std::uint64_t first = 0;   ///< of those
    std::uint32_t number = 0;  ///< a small one, which no other class has now
  };
  using Classes = std::map<Key, Class>;

  NodeIndex(const Platform& platform, const RoomScale& scale, SiteId site, NodeOrder order);

  [[nodiscard]] NodeOrder order() const { return order_; }
  void touch(NodeId node);
  /// Brings it up to date with the ledger, of which every change must have been told by touch().
  void refresh(const Ledger& ledger);
  [[nodiscard]] const Classes& classes() const { return classes_; }
  [[nodiscard]] const RoomScale& scale() const { return scale_; }

private:
  struct Entry {
    std::optional<Classes::iterator> in;
    bool is_stale = true;
  };

  [[nodiscard]] Key key_of(NodeId node, const Ledger& ledger) const;
  Classes::iterator class_with(Key key);
  void take_out(Classes::iterator from, std::uint64_t turn);

  const Platform& platform_;
  const RoomScale& scale_;
  IdRange<NodeId> nodes_;
  NodeOrder order_;
  Classes classes_;
  std::vector<Entry> entries_;
  std::vector<NodeId> stale_;
  std::vector<std::uint32_t> unused_numbers_;
};

/// The indexes of one ledger. A copy starts without any, since most copies are asked too little to repay them.
class NodeIndexes {
public:
  static constexpr std::size_t few_nodes = 16;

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
  /// Null as long as it is cheaper to look at every node.
  NodeIndex* find(const Platform& platform, SiteId site, NodeOrder order);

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
