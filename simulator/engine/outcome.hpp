#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/rejection.hpp"
#include "model/names.hpp"
#include "model/placement.hpp"

namespace kumosim {

/// Why an invocation did not complete.
enum class Failure : std::uint8_t {
  none,
  out_of_memory,
  queue_full,
  no_bandwidth,
  hardware,
  unavailable,
  deployment_ended
};
constexpr std::array<std::string_view, 7> failure_names{"",         "out_of_memory", "queue_full",      "no_bandwidth",
                                                        "hardware", "unavailable",   "deployment_ended"};

struct RequestOutcome {
  double placed_at = infinity;
  double ended_at = infinity;
  Metrics initial;
  double best = 0;  ///< the objective's value on an empty platform
  double bill = 0;
  double time_up = 0;
  double time_down = 0;
  double time_outside_limits = 0;
  SiteId initial_site;
  std::uint32_t moves = 0;
  Rejection rejection;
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
  double wall_time = 0;
};

struct FailureRecord {
  Part part;
  double time = 0;
  double repaired_at = infinity;
  std::size_t deployments_hit = 0;
};

/// Seconds of full use and of failure, and bytes carried, since the start of the run.
struct Usage {
  std::vector<double> device_busy;
  std::vector<double> device_down;
  std::vector<double> node_busy;
  std::vector<double> node_down;
  std::vector<double> channel_bytes;

  [[nodiscard]] Usage since(const Usage& earlier) const;
};

struct Outcome {
  double end = 0;
  std::vector<Deployment> deployments;
  std::vector<RequestOutcome> requests;
  std::vector<MoveRecord> moves;
  std::vector<RoundRecord> rounds;
  std::vector<FailureRecord> failures;
  Usage usage;  ///< after the warm-up
  std::size_t retries = 0;
  std::size_t fallbacks = 0;
  std::size_t simgrid_flows = 0;
};

struct InvocationEvent {
  RequestId request;
  ApplicationId application;  ///< as declared
  SiteId site;
  TierId tier;
  std::uint32_t replica;
  Failure failure;
  bool over_limit;
  std::size_t number;
  double arrived;
  double started;
  double ended;
  double predicted;
};

struct TaskEvent {
  RequestId request;
  std::size_t invocation;
  const Task& task;
  DeviceId device;
  double started;
  double ended;
};

/// Hears what happens during a run.
class Observer {
public:
  /// What would slow the run, and so is done only on request.
  struct Wishes {
    bool tasks = false;
    double sample_every = 0;
    std::filesystem::path lp_folder;
  };

  virtual ~Observer() = default;
  [[nodiscard]] virtual Wishes wishes() const { return {}; }
  /// A deployment took (+1) or gave back (-1) its claims.
  virtual void reserved(double /*now*/, const Claims& /*claims*/, int /*sign*/) {}
  virtual void invocation_ended(const InvocationEvent& /*event*/) {}
  virtual void task_ran(const TaskEvent& /*event*/) {}
  virtual void sampled(double /*now*/, const Usage& /*usage*/) {}
  /// Called every so many events.
  virtual void progressed(double /*now*/, std::size_t /*requests*/) {}
};

}  // namespace kumosim
