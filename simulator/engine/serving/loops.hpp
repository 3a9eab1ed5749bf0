#pragma once

#include <vector>

#include "model/task_graph.hpp"

namespace kumosim {

/// Where one attempt stands in the parts of its graph that go round: its repeats, and the collectives of its tasks.
/// Only the present round and the present message of each are kept.
class Loops {
public:
  /// What can go on, after a change.
  struct Next {
    SmallVector<std::uint32_t, 4> messages;  ///< connections that are to send one
    SmallVector<InstanceId, 2> finished;     ///< ranks that are through all their collectives
  };

  void begin(const TaskGraph& graph);

  /// From 0; also 0 outside a repeat.
  [[nodiscard]] std::uint32_t round_of(std::size_t instance) const;
  [[nodiscard]] bool is_in_last_round(std::size_t instance) const;
  /// Whether it holds data for a collective or for a later round.
  [[nodiscard]] bool holds_data(std::size_t instance, bool has_run) const;
  /// An instance has done its part of a round that is not the last. Returns whether that begins the next.
  bool finish(std::size_t instance);

  /// An instance has run, and comes to its task's collectives.
  Next enter(InstanceId instance);
  Next receive(std::uint32_t connection);

private:
  struct Round {
    std::uint32_t number = 0;
    std::size_t unfinished = 0;
  };
  struct Rank {
    std::uint32_t exchange = 0;
    std::uint32_t time = 0;  // within that
    bool has_entered = false;
    bool is_receiving = false;
  };

  void advance(InstanceId instance, Next& next);
  void go_on(InstanceId instance, Next& next);
  void try_message(ConnectionId connection, std::uint32_t exchange, Next& next);

  const TaskGraph* graph_ = nullptr;
  std::vector<Round> rounds_;  // by repeat
  std::vector<Rank> ranks_;    // by instance
};

}  // namespace kumosim
