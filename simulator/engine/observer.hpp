#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "engine/usage.hpp"
#include "model/deployment.hpp"
#include "model/names.hpp"

namespace kumosim {

/// Why an invocation did not complete.
enum class Failure : std::uint8_t {
  none,
  out_of_memory,
  queue_full,
  no_bandwidth,
  hardware,
  unavailable,
  deployment_ended,
  unfinished  ///< not a failure: it still waited for a repair or for a trace when the run ended
};
constexpr std::array<std::string_view, 8> failure_names{"",         "out_of_memory", "queue_full",       "no_bandwidth",
                                                        "hardware", "unavailable",   "deployment_ended", "unfinished"};

/// The failures proper come after `none`, and are this many.
constexpr std::size_t failure_causes = 6;

/// Who has room.
enum class Holder : std::uint8_t {
  deployment,
  move  ///< at its target, before it switches over
};

struct InvocationEvent {
  RequestId request;
  ApplicationId application;  ///< as declared
  SiteId site;
  TierId tier;
  std::uint32_t replica;
  std::uint32_t retries;
  Failure failure;
  bool over_limit;
  bool in_window;    ///< when it arrived
  bool is_estimate;  ///< its prediction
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

/// A run of a task gets its device, or leaves it.
struct RunEvent {
  double now;
  const void* run;   ///< tells it from others that are under way
  const void* seat;  ///< likewise, its task's reservation or place on a shared device
  RequestId request;
  DeviceId device;
  const Demand& demand;
  double seconds_left;  ///< alone on the device
  bool is_leftover;     ///< its replica has stopped, and given its reservation up
};

/// A transfer begins to cross channels: all of its route, or one hop of a reservation.
struct SendingEvent {
  double now;
  const void* transfer;  ///< tells it from others that are under way
  const Route& channels;
  double bytes;
  const void* reservation = nullptr;  ///< null if it shares what reservations leave
  double reserved_rate = 0;
  bool is_circuit = false;
  bool is_leftover = false;  ///< as for a run
};

/// Hears what happens during a run.
class Observer {
public:
  /// What would slow the run, and so is done only on request.
  struct Wishes {
    bool tasks = false;
    bool work = false;  ///< every arrival, run and sending; otherwise only runs that are paid for by use
    double sample_every = 0;
    std::filesystem::path lp_folder;
  };

  virtual ~Observer() = default;
  [[nodiscard]] virtual Wishes wishes() const { return {}; }
  virtual void window_opened(double /*now*/) {}
  virtual void window_closed(double /*now*/) {}
  virtual void health_changed(double /*now*/, const Part& /*part*/, bool /*failed*/) {}
  /// So many have arrived, and been placed, queued or rejected.
  virtual void requests_admitted(double /*now*/, std::size_t /*requests*/) {}
  /// Before and after each change to a deployment, from its start on.
  virtual void deployment_changing(double /*now*/, const Deployment& /*deployment*/) {}
  virtual void deployment_changed(double /*now*/, const Deployment& /*deployment*/) {}
  /// Room was taken (+1) or given back (-1).
  virtual void reserved(double /*now*/, const Claims& /*claims*/, Holder /*holder*/, int /*sign*/) {}
  virtual void invocation_arrived(double /*now*/, RequestId /*request*/, std::size_t /*number*/) {}
  virtual void invocation_ended(const InvocationEvent& /*event*/) {}
  virtual void task_ran(const TaskEvent& /*event*/) {}
  virtual void run_began(const RunEvent& /*event*/) {}
  virtual void run_stopped(const RunEvent& /*event*/) {}
  virtual void sending_began(const SendingEvent& /*event*/) {}
  virtual void sending_stopped(double /*now*/, const void* /*transfer*/, double /*bytes_left*/) {}
  virtual void sampled(double /*now*/, const Usage& /*usage*/) {}
  /// Called every so many events.
  virtual void progressed(double /*now*/, std::size_t /*requests*/) {}
};

}  // namespace kumosim
