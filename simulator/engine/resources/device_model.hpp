#pragma once

#include <memory>
#include <vector>

#include "engine/kernel/line.hpp"
#include "engine/kernel/object_pool.hpp"
#include "engine/observer.hpp"
#include "engine/resources/equal_shares.hpp"
#include "engine/resources/meters.hpp"
#include "engine/resources/simgrid/solver.hpp"
#include "policy/load_view.hpp"

namespace kumosim {

enum class RunEnd : std::uint8_t { done, out_of_memory };

/// Runs work on devices, and meters their use. Runs that want more than their reservation has, or than a time-shared
/// device has, all slow down alike; an exclusive device takes one at a time. Leftovers, the runs of a reservation
/// that has been given up, get what the runs of all others leave of the device.
class DeviceModel {
public:
  class Seat;

  /// The handle of work that has been started. It is valid until it is cancelled or its completion is called.
  class Run : public SharedWork {
  public:
    [[nodiscard]] bool has_begun() const { return started_ >= 0; }
    /// When it got the device.
    [[nodiscard]] double started() const { return started_; }
    /// What it takes alone.
    [[nodiscard]] double seconds() const { return seconds_; }
    void prefetch_next(int depth) const { done_.prefetch_object(depth); }

  private:
    friend DeviceModel;
    enum class State : std::uint8_t { waiting, running, ended };

    void report() { seat_->processor_->model->report(*this); }
    void end_in_simgrid() { seat_->processor_->running.release(seat_->processor_->model->agenda_); }

    Seat* seat_ = nullptr;
    double seconds_ = 0;
    double started_ = 0;
    [[no_unique_address]] Completion<RunEnd> done_;
    State state_ = State::waiting;
    RunEnd end_ = RunEnd::done;
    Agenda::Handle report_;
    SimGridSolver::Work work_;  // only without shortcuts
  };

private:
  /// What runs compete for: one reservation, or all of a shared device.
  struct Processor {
    EqualShares<Run, Phase::ends> running;
    DeviceModel* model = nullptr;
    DeviceId device;
    bool is_leftover = false;
    double size = 1;    // of the device
    double wanted = 0;  // of the device, by the running runs

    [[nodiscard]] double in_use() const { return std::min(size, wanted); }
    void finish() { model->finish(*this); }
    void prefetch_next(int depth) const {
      running.prefetch_next(depth);
      prefetch(&model->devices_[device], depth);
    }
  };

public:
  /// Where the runs of one task go: its reservation, or its place on a shared device. It must not move while open.
  class Seat {
  public:
    void prefetch_next(int depth) const {
      if (processor_ != nullptr && depth == 0) processor_->prefetch_next(0);
    }

  private:
    friend DeviceModel;

    Processor* processor_ = nullptr;
    const Demand* demand_ = nullptr;
    RequestId request_;
    std::uint32_t expected_ = 0;
    double expected_work_ = 0;
    Processor reservation_;
  };

  /// With `simgrid`, that finds when each run ends.
  DeviceModel(const Platform& platform, Agenda& agenda, SimGridSolver* simgrid, Observer& observer);

  /// A seat that has no runs and expects none may be opened again elsewhere, or dropped.
  void open(Seat& seat, DeviceId device, const Demand& demand, RequestId request);
  /// Tells the load view of the runs that are on their way to a seat, and of their seconds in all.
  void expect(Seat& seat, std::uint32_t runs, double seconds);

  /// `seconds` is how long it takes alone. `done` is never called from within this.
  Run* start(Seat& seat, double seconds, const Completion<RunEnd>& done);
  /// Returns the seconds that it had left.
  double cancel(Run* run);
  /// The seat's reservation is free for others, and its runs are leftovers from now on.
  void give_up(Seat& seat);

  [[nodiscard]] DeviceLoad load_of(DeviceId device) const;
  /// Of its reservation, or of all of a shared device.
  [[nodiscard]] DeviceLoad load_of(const Seat& seat) const;
  /// The part of that which one run wants.
  [[nodiscard]] static double share_of_run(const Seat& seat) { return seat.demand_->load / seat.processor_->size; }
  void measure(Usage& usage) const;
  [[nodiscard]] std::size_t simgrid_runs() const { return simgrid_runs_; }

private:
  /// What a device needs only if its tenants affect each other.
  struct Contention {
    const DeviceType* type = nullptr;
    Processor whole;
    Line<Run> waiting;
    std::size_t waiting_runs = 0;
    double waiting_work = 0;
    Amount memory_used = 0;
    std::vector<Processor*> active;  // that have runs, and whose rates depend on others'
    bool is_billed_by_use = false;
  };
  struct alignas(64) DeviceState {
    Meter busy;
    double in_use = 0;
    double accepted = 0;  // what `busy` will read when the running runs are done
    double expected_work = 0;
    std::uint32_t runs = 0;
    std::uint32_t expected = 0;
    std::unique_ptr<Contention> contention;
  };
  struct NodeState {
    Meter busy;
    std::size_t runs = 0;
  };

  Contention& contention_of(DeviceId device);
  void begin(Run& run);
  void end(Run& run, double seconds_left);
  void account(const Run& run, double seconds, int sign);
  void tell(const Run& run, double seconds, int sign);
  void leave_line(Contention& contention, Run& run);
  void admit_waiting(Contention& contention);
  void settle(Processor& processor);
  static double share_for_leftovers(const DeviceState& device);
  void retime(Processor& processor, double part, double slowdown);
  void retime_in_simgrid(Processor& processor, double speed);
  void finish(Processor& processor);
  void report_soon(Run& run, RunEnd end);
  void report(Run& run);

  const Platform& platform_;
  Agenda& agenda_;
  SimGridSolver* simgrid_;
  std::size_t simgrid_runs_ = 0;
  Observer& observer_;
  bool reports_all_runs_;
  std::vector<DeviceState> devices_;  // empty until a seat is opened
  std::vector<NodeState> nodes_;      // empty unless some node draws more when busy
  ObjectPool<Run> runs_;
};

}  // namespace kumosim
