#pragma once

#include "model/deployment.hpp"

/// What the parts of the control plane may ask of the Cluster.
namespace kumosim::change {

/// Names room that is held for a move or a newcomer.
using HoldId = Id<struct HoldTag>;

/// A request that has not been placed waits, is rejected, or takes other terms: its fallback, or an estimate.
struct Amend {
  const Request& request;
  Status status;
};

/// All replicas start, of a request that waits or whose replicas have all stopped.
struct Start {
  RequestId request;
  ApplicationId application;
  Placement placement;  ///< with its claims and metrics
};

/// A replica runs from now on somewhere else, or over other routes, and takes its work along. One that has
/// stopped starts again there.
struct Move {
  RequestId request;
  std::size_t replica;
  Replica to;
  double loading = 0;  ///< that counts as being down
};

/// The deployment's placement is from now on around this site.
struct Recentre {
  RequestId request;
  SiteId site;
  std::uint32_t hops;
};

/// A replica gives its room back. Its work in progress finishes there, with what others leave of it.
struct Stop {
  RequestId request;
  std::size_t replica;
};

/// A replica gives its room back but keeps its work, for a Move.
struct Evict {
  RequestId request;
  std::size_t replica;
};

/// A replica's work stands still until a Move or a Resume.
struct Pause {
  RequestId request;
  std::size_t replica;
  double expected_until;
};
struct Resume {
  RequestId request;
  std::size_t replica;
};

struct SetMoving {
  RequestId request;
  std::size_t replica;
  bool moving;
};

/// A replica takes no more invocations until it has been repaired.
struct Break {
  enum class Cause : std::uint8_t { failure, source_moved };

  RequestId request;
  std::size_t replica;
  Cause cause;
};

/// A deployment's prediction is made anew, for the load that there is now.
struct Reassess {
  RequestId request;
};

/// A deployment's invocations have all ended, so that it offers no more load.
struct EndLoad {
  RequestId request;
};

struct MoveSource {
  RequestId request;
  Place to;
};

/// The deployment stops for good: it has departed, or is lost.
struct Leave {
  RequestId request;
  bool is_lost;
};

/// The deployment stops, and its request waits again with this estimate.
struct Requeue {
  RequestId request;
  double estimate;
};

/// Keeps newcomers out of room that may still be in use. It may overdraw the ledger, so slots cannot be promised.
struct Promise {
  RequestId request;
  Claims claims;
};
/// Takes room that is really free, for the target of a move.
struct Hold {
  RequestId request;
  Claims claims;
};
/// Ends a Promise or a Hold. An id that is not valid is allowed.
struct Release {
  HoldId hold;
};

/// Health has changed. Replicas that it breaks have had their Break.
struct PartsFailed {};
struct PartsRecovered {};

}  // namespace kumosim::change
