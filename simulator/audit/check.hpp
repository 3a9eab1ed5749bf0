#pragma once

#include <memory>

#include "audit/evidence.hpp"
#include "engine/observer.hpp"
#include "engine/outcome.hpp"
#include "results/summary.hpp"

namespace kumosim::audit {

/// What a run says of itself in the end.
struct Report {
  const Outcome& outcome;
  const std::vector<Group>& groups;
  const Summary& summary;
};

/// Follows the events of a run, and throws Breach if they or its report break a law. It calls nothing of the engine.
class Check : public Observer {
public:
  explicit Check(const Evidence& evidence) : evidence_(evidence), platform_(evidence.platform) {}

  /// Within an instant things may be half done. Now they stay as they are until `next`.
  virtual void instant_ended(double /*next*/) {}
  virtual void conclude(const Report& /*report*/) {}

protected:
  const Evidence& evidence_;
  const Platform& platform_;
};

// Each is a file of this folder.
using MakeCheck = std::unique_ptr<Check>(const Evidence& evidence);
MakeCheck check_room, check_devices, check_links, check_replicas, check_invocations, check_requests, check_bills,
    check_order, check_predictions, check_claims, check_jobs;

}  // namespace kumosim::audit
