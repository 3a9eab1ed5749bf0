#pragma once

#include <unordered_map>

#include "engine/control/context.hpp"

namespace kumosim {

/// Does the work of jobs. While all of a job's replicas run, each of its tasks has a run on its device, at the pace of
/// the slowest. The work that is left follows the job wherever it is moved.
class Jobs final : private Cluster::Listener {
public:
  /// It is called from the agenda, and may change the cluster.
  class Listener {
  public:
    virtual void job_finished(RequestId request) = 0;
    virtual void job_stopped(RequestId request, InterruptionRecord::Cause cause) = 0;

  protected:
    ~Listener() = default;
  };

  Jobs(const ControlContext& context, DeviceModel& devices, Observer& observer, Listener& listener);

  /// In seconds on devices of speed 1.
  struct Progress {
    double done = 0;
    double saved = 0;  ///< by its last checkpoint
  };
  /// Stops a job's runs, and takes it back to its last checkpoint. Returns how far it had come.
  Progress halt(RequestId request);
  [[nodiscard]] bool is_any_standing_still() const;

private:
  struct Work;
  /// One task of a job on its device.
  struct Part {
    Work* work = nullptr;
    const Task* task = nullptr;
    Binding binding;
    DeviceModel::Seat seat;
    DeviceModel::Run* run = nullptr;

    void ended(RunEnd end);
  };
  struct Work {
    Jobs* jobs = nullptr;
    RequestId request;
    double goal = 0;  ///< its run time, or the estimate at which it is killed
    double done = 0;  ///< when its parts began
    double pace = 1;
    double ready_at = -1;     ///< when its devices are loaded; negative until it is placed
    std::vector<Part> parts;  ///< empty while it stands still
    std::size_t running = 0;
    Agenda::Handle loading;
    Agenda::Handle ending;
  };

  void changed(const Deployment& deployment) override;
  void broke(const change::Break& broken) override;
  Work& work_of(const Deployment& deployment);
  [[nodiscard]] bool is_where_it_was(const Work& work, const Deployment& deployment) const;
  void seat(Work& work, const Deployment& deployment);
  void begin(RequestId request);
  void part_ended(Part& part, RunEnd end);
  void report(const Part& part) const;
  void stand_still(Work& work);
  template <auto End>
  void end_in(Phase phase, Work& work);
  void finish(RequestId request);
  void fail(RequestId request) { listener_.job_stopped(request, InterruptionRecord::Cause::failure); }
  void run_out_of_memory(RequestId request) {
    listener_.job_stopped(request, InterruptionRecord::Cause::out_of_memory);
  }

  ControlContext context_;
  DeviceModel& devices_;
  Observer& observer_;
  Listener& listener_;
  bool reports_tasks_;
  std::unordered_map<std::size_t, Work> works_;  // by request, from its first start until it leaves
};

}  // namespace kumosim
