#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/rejection.hpp"
#include "engine/usage.hpp"
#include "model/deployment.hpp"
#include "model/names.hpp"

namespace kumosim {

struct RequestOutcome {
  double placed_at = infinity;
  double ended_at = infinity;
  double best = 0;    ///< the objective's value on an empty platform
  double waited = 0;  ///< in the queue, each time until it was placed or the window closed
  SiteId initial_site;
  std::uint32_t moves = 0;
  [[no_unique_address]] Metrics initial;
  bool is_best_overloaded = false;
  bool is_cut_short = false;  ///< the search for its first placement, or for its best
  std::unique_ptr<Rejection> why_rejected;

  /// Empty unless it was rejected, or lost for a cause of its own.
  [[nodiscard]] const Rejection& rejection() const {
    static const Rejection none;
    return why_rejected ? *why_rejected : none;
  }
};

struct MoveRecord {
  RequestId request;
  std::string_view cause;
  std::size_t round = 0;  ///< from 1, or 0 outside rounds
  double decided_at = 0;
  double finished_at = infinity;  ///< infinite if it was called off
  double downtime = 0;
  DeviceId from;
  DeviceId to;
  Metrics before;
  Metrics after;
  bool device_only = false;
  bool migrates_state = false;
  bool in_window = false;  ///< when it was decided
};

struct RoundRecord {
  double time = 0;
  std::string_view trigger;
  std::size_t requests = 0;
  std::size_t targets = 0;
  std::size_t moves = 0;
  double gain = 0;  ///< after the cost of the moves
  std::optional<double> gap;
  bool applied = false;
  bool in_window = false;
  double wall_time = 0;
};

struct FailureRecord {
  Part part;
  double time = 0;
  double repaired_at = infinity;
  std::size_t deployments_hit = 0;
  bool in_window = false;
};

/// A deployment was stopped before its time.
struct InterruptionRecord {
  enum class Cause : std::uint8_t { failure, preempted, overrun, out_of_memory };
  static constexpr std::array<std::string_view, 4> cause_names{"failure", "preempted", "overrun", "out_of_memory"};

  RequestId request;
  Cause cause = Cause::failure;
  double time = 0;
  double lost_work = 0;  ///< of a job, in seconds on devices of speed 1
  bool is_final = false;
  bool in_window = false;
};

struct Outcome {
  double window_end = 0;
  double end = 0;  ///< later, if work had to drain
  std::vector<Deployment> deployments;
  std::vector<RequestOutcome> requests;
  std::vector<MoveRecord> moves;
  std::vector<RoundRecord> rounds;
  std::vector<FailureRecord> failures;
  std::vector<InterruptionRecord> interruptions;
  Usage usage;  ///< within the window
  std::size_t fallbacks = 0;
  std::size_t simgrid_flows = 0;
  std::size_t simgrid_runs = 0;
};

}  // namespace kumosim
