#pragma once

#include <optional>

#include "model/health.hpp"
#include "model/ledger.hpp"

namespace kumosim {

/// What a request needs at least, or what room there is at most, in a few numbers that are quick to compare. A request
/// whose needs are not within a room cannot fit there.
struct Needs {
  static constexpr std::size_t count = 16;

  /// For each dimension the sum over all devices, and then measures of a node for a request that is on only one.
  std::array<float, count> amounts{};
  std::uint64_t hardware = UINT64_MAX;  ///< a bit for each set of models that its node may have

  [[nodiscard]] bool is_of_node() const { return hardware != UINT64_MAX; }
  [[nodiscard]] bool is_at_most(const Needs& other) const {
    unsigned larger = 0;
    for (std::size_t i = 0; i < count; ++i) larger |= amounts[i] > other.amounts[i] ? 1U : 0U;
    return larger == 0;
  }
  [[nodiscard]] bool is_within(const Needs& room) const { return (hardware & room.hardware) != 0 && is_at_most(room); }
  /// Whether it is within every room that the other is.
  [[nodiscard]] bool is_easier_than(const Needs& other) const {
    return (other.hardware & ~hardware) == 0 && is_at_most(other);
  }
};

/// Takes the measure of requests and of nodes.
class Yardstick {
public:
  Yardstick(const Platform& platform, const Workload& workload, const Health& health);

  /// Of an application or its fallback, whichever is less. It stays where it is.
  const Needs& needs_of(ApplicationId application);
  /// Of the devices that are up.
  [[nodiscard]] Needs room_of(NodeId node, const Ledger& ledger) const;
  /// What is left of a room at most, once a request has its needs.
  [[nodiscard]] Needs without(Needs room, const Needs& taken) const;

  /// Calls `visit` with a node of each class of like nodes. One that is `apart`, or partly down, stands for no other.
  template <class Visit>
  void for_each_unlike_node(const Ledger& ledger, NodeId apart, Visit visit) const {
    for (std::size_t site = 0; site < platform_.sites.size(); ++site) {
      const NodeIndex* index = ledger.index(platform_, SiteId(site));
      if (index == nullptr) {
        for (const NodeId node : platform_.sites[site].nodes) visit(node);
        continue;
      }
      for (const auto& [key, likes] : index->classes()) {
        for (const std::uint64_t turn : likes.turns) {
          const NodeId node = NodeOrder::node_of(turn);
          visit(node);
          if (node != apart && health_.is_whole(node)) break;
        }
      }
    }
  }

private:
  enum class Of : std::uint8_t { sum, largest, untouched };
  /// Over the reserved devices of one kind on a node: the sum or the largest of what is free of a dimension, or the
  /// number that are wholly free.
  struct Measure {
    std::string_view kind;
    Of of = Of::sum;
    std::size_t dimension = 0;

    bool operator==(const Measure&) const = default;
  };

  void add_measures(DeviceId device, bool has_siblings);
  /// What so much of a device counts for.
  [[nodiscard]] double part_in(std::size_t measure, std::size_t type, std::span<const Amount> amounts) const;
  [[nodiscard]] double least_part(std::size_t measure, const Task& task) const;
  [[nodiscard]] std::uint64_t hardware_for(const TaskGraph& graph) const;
  [[nodiscard]] Needs own_needs(const Application& application) const;

  const Platform& platform_;
  const Workload& workload_;
  const Health& health_;
  std::vector<Measure> measures_;
  std::vector<SmallVector<std::uint8_t, 8>> measures_of_type_;
  std::vector<std::uint64_t> hardware_of_type_;  // that of its nodes
  std::vector<std::optional<Needs>> needs_;      // by application
};

}  // namespace kumosim
