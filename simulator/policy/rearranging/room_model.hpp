#pragma once

#include "optimize/assignment.hpp"
#include "policy/rearranging/ways.hpp"

namespace kumosim {

/// Writes the ways of members as an Assignment over the room that there is, and reads its answers.
class RoomModel {
public:
  /// With `tight` the model is hopeful, so that its answers are only bounds. It then has the hopes too, and of the
  /// channels that have a way round them it heeds only these.
  explicit RoomModel(const ClusterView& cluster, const std::set<ChannelId>* tight = nullptr)
      : cluster_(cluster), platform_(cluster.platform()), tight_(tight) {}

  /// Both must outlive the model.
  void add(const Member& member, const Ways& ways);

  [[nodiscard]] const Assignment& problem() const { return problem_; }
  /// Whether it has no hope, and heeds all channels.
  [[nodiscard]] bool is_exact() const { return !has_hopes_ && unheeded_.empty(); }
  /// Staying is real.
  [[nodiscard]] Way::Kind kind_of(const Assignment::Share& share) const;
  /// The unheeded channels that these would overfill.
  [[nodiscard]] std::vector<ChannelId> overfilled(const std::vector<Assignment::Share>& shares) const;
  /// Nothing if a mover finds no route to its device.
  [[nodiscard]] std::optional<std::vector<Move>> moves_of(const Assignment::Solution& solution) const;

private:
  struct Entry {
    const Member* member;
    SmallVector<const Way*, 2> ways;  ///< by option after the first; null for the rest
  };

  [[nodiscard]] bool is_pooled(const Request& request, Way::Kind kind, DeviceId device) const;
  [[nodiscard]] bool needs(Way::Kind kind, ResourceId resource) const;
  [[nodiscard]] std::uint32_t bin_of(DeviceId device) const;
  std::uint32_t pool_index(PoolId pool);
  std::uint32_t row_of(ResourceId resource, std::size_t bit);
  void add_pieces(const Member& member, Way::Kind kind, const Placement& placement, Assignment::Option& option);
  Assignment::Option option_for(const Member& member, Way::Kind kind, const Placement& placement, double cost);
  void give_back(const Assignment::Option& now);
  [[nodiscard]] std::optional<Placement> placement_of(const Entry& entry, const Assignment::Choice& choice) const;

  const ClusterView& cluster_;
  const Platform& platform_;
  const std::set<ChannelId>* tight_;
  Assignment problem_;
  std::vector<Entry> entries_;
  std::unordered_map<std::size_t, std::uint32_t> pools_;
  std::unordered_map<std::size_t, std::uint32_t> rows_;
  std::map<std::uint32_t, ChannelId> unheeded_;  // by row
  bool has_hopes_ = false;
};

}  // namespace kumosim
