#include <unordered_map>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// A job that departs has had all its work done on every task, and no more than that and what is reported as lost.
/// A deployment that has all its parts is stopped early only by its estimate, or for a higher priority.
class JobCheck final : public Check {
public:
  explicit JobCheck(const Evidence& evidence) : Check(evidence), workload_(evidence.scenario.workload) {}

  void deployment_changing(double /*now*/, const Deployment& deployment) override {
    was_placed_ = deployment.is_placed();
  }

  void deployment_changed(double /*now*/, const Deployment& deployment) override {
    if (!was_placed_ && deployment.is_placed())
      highest_started_ = std::max(highest_started_, workload_.handling_of(deployment.request).priority);
    if (deployment.request.is_job) touched_.push_back(deployment.request.id);
  }

  void run_began(const RunEvent& event) override {
    const Deployment& deployment = *evidence_.deployments[event.request];
    if (!deployment.request.is_job) return;
    Job& job = jobs_[event.request];
    double pace = infinity;
    double parts = 0;
    for (const Replica& replica : deployment.placement.replicas) {
      for (const Binding& binding : replica.bindings) {
        const DeviceType& device = platform_.type_of(binding.device);
        pace = std::min(pace, device.speed);
        job.is_in_step &= device.sharing == Sharing::reserved && device.slowdown == 0;
        ++parts;
      }
    }
    weights_[event.run] = pace / parts;
    job.work += event.seconds_left * pace / parts;
    job.slack += pace * evidence_.time_slack();
    ++job.runs;
  }

  void run_stopped(const RunEvent& event) override {
    const auto weight = weights_.extract(event.run);
    if (weight.empty()) return;
    Job& job = jobs_[event.request];
    job.work -= event.seconds_left * weight.mapped();
    --job.runs;
  }

  void instant_ended(double /*next*/) override {
    for (const RequestId id : touched_) {
      const Deployment& deployment = *evidence_.deployments[id];
      const auto is_running = [](const ReplicaStatus& replica) {
        return replica.state == ReplicaStatus::State::running;
      };
      evidence_.require(jobs_[id].runs == 0 || std::ranges::all_of(deployment.replicas, is_running),
                        Law::cancelled_holds_nothing, "job {} works while a part of it does not run", std::size_t{id});
    }
    touched_.clear();
    if (highest_started_ != -infinity) highest_starts_[evidence_.now] = highest_started_;
    highest_started_ = -infinity;
  }

  void conclude(const Report& report) override {
    instant_ended(infinity);
    double lost_in_window = 0;
    for (const InterruptionRecord& stop : report.outcome.interruptions) {
      check_cause(stop);
      jobs_[stop.request].lost += stop.lost_work;
      lost_in_window += is_in_window(stop) ? stop.lost_work : 0;
    }
    evidence_.require_same("lost_work_s", report.summary["lost_work_s"], lost_in_window, Law::one_window);
    for (const Deployment& deployment : report.outcome.deployments) {
      if (!deployment.request.is_job || deployment.status != Status::departed) continue;
      const Job& job = jobs_[deployment.request.id];
      const double due = deployment.request.run_time() + job.lost;
      // Tasks that were ahead of the slowest when it stopped have done more.
      const double done = job.is_in_step ? job.work : std::min(job.work, due);
      evidence_.require_same("the work done for a job", done, due, Law::no_free_work, job.slack);
    }
  }

private:
  struct Job {
    double work = 0;  ///< by its mean task, in seconds at speed 1
    double lost = 0;
    double slack = 0;
    std::size_t runs = 0;
    bool is_in_step = true;
  };

  /// A kill is an end, and so belongs to the time before.
  [[nodiscard]] bool is_in_window(const InterruptionRecord& stop) const {
    const double warm_up = evidence_.scenario.settings.warm_up;
    return std::abs(stop.time - warm_up) <= evidence_.time_slack() ? stop.in_window : stop.time > warm_up;
  }

  void check_cause(const InterruptionRecord& stop) const {
    const Handling& handling = workload_.handling_of(workload_.requests[stop.request]);
    const auto starts = highest_starts_.find(stop.time);
    const bool is_outranked = starts != highest_starts_.end() && starts->second > handling.priority;
    evidence_.require(stop.cause != InterruptionRecord::Cause::preempted || is_outranked, Law::everything_ends_once,
                      "request {} is pre-empted, but none of a higher priority starts", std::size_t{stop.request});
    evidence_.require(stop.cause != InterruptionRecord::Cause::overrun || handling.overrun == Overrun::killed,
                      Law::everything_ends_once, "request {} is killed unasked", std::size_t{stop.request});
  }

  const Workload& workload_;
  std::unordered_map<std::size_t, Job> jobs_;
  std::unordered_map<const void*, double> weights_;    // of a run's seconds in its job's work
  std::unordered_map<double, double> highest_starts_;  // by time, the highest priority that started
  std::vector<RequestId> touched_;
  double highest_started_ = -infinity;
  bool was_placed_ = false;
};

}  // namespace

std::unique_ptr<Check> check_jobs(const Evidence& evidence) { return std::make_unique<JobCheck>(evidence); }

}  // namespace kumosim::audit
