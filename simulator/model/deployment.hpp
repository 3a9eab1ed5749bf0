#pragma once

#include <algorithm>

#include "model/placement.hpp"

namespace kumosim {

enum class Status : std::uint8_t { pending, waiting, running, down, departed, rejected, lost };

/// What has become of one replica.
struct ReplicaStatus {
  enum class State : std::uint8_t {
    stopped,  ///< it holds nothing
    running,
    paused,   ///< by a move
    evicted,  ///< it has given up its room to another move, and waits with its work to arrive at its own target
    broken    ///< it has lost a device or a route, and holds its room only for the work that it has in progress
  };

  State state = State::stopped;
  bool moving = false;
  double reloaded_at = 0;  ///< after a failure; it counts as down until then

  [[nodiscard]] bool is_working() const { return state == State::running || state == State::paused; }
  [[nodiscard]] bool holds_room() const { return is_working() || state == State::broken; }
  /// Whether it serves, or will once its move is over.
  [[nodiscard]] bool is_alive() const { return is_working() || (state == State::evicted && moving); }
};

/// A request, and what has become of it so far.
struct Deployment {
  Request request;  ///< its source and application follow moves and fallbacks
  Status status = Status::pending;
  bool outside_limits = false;  ///< or with a task that is not yet at its source
  double expected_end = infinity;
  /// Where each replica is or last was. The claims are of those that hold room. The metrics are of those that work, or
  /// of all if none does.
  Placement placement;
  SmallVector<ReplicaStatus, 1> replicas;

  [[nodiscard]] bool is_placed() const { return status == Status::running || status == Status::down; }
  [[nodiscard]] bool has_left() const { return status > Status::down; }
  [[nodiscard]] bool is_moving() const { return std::ranges::any_of(replicas, &ReplicaStatus::moving); }
  /// Whether it runs with all its replicas, and none is on its way elsewhere.
  [[nodiscard]] bool is_movable() const {
    const auto is_steady = [](const ReplicaStatus& replica) { return replica.is_working() && !replica.moving; };
    return status == Status::running && std::ranges::all_of(replicas, is_steady);
  }
};

}  // namespace kumosim
