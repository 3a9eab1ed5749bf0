#pragma once

#include "policy/mapping.hpp"

namespace kumosim {

/// How a mapping policy ranks whole nodes. A score must depend only on the node's group, on what it has free, and on
/// its load. One node then stands for all that are like it, and a large site need not be scanned.
class NodeRanking {
public:
  /// Gives the instances devices of the node. Lower is better, and infinity means that they do not fit.
  virtual double place(Mapping& mapping, std::span<const std::size_t> instances, NodeId node) = 0;
  /// No node that is left with at least this room, as RoomScale has it, scores less.
  [[nodiscard]] virtual double least_score(double /*room*/) const { return -infinity; }

  NodeOrder order;

  /// Scores that are worth remembering, in as many places as a power of two; or none.
  struct Remembered {
    std::uint64_t key = 0;
    double score = 0;
  };
  std::vector<Remembered> memory;

protected:
  /// Gives it a memory, if that is of use on this platform.
  void remember_scores(const Platform& platform);

  ~NodeRanking() = default;
};

/// Puts each instance that has no device, with those that share its node, on the best node. Returns false if one finds
/// none.
bool fill_best_nodes(Mapping& mapping, NodeRanking& ranking);

}  // namespace kumosim
