#include <algorithm>
#include <map>
#include <numeric>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// Each invocation ends once, fails only for a cause that is there, and is counted if it came within the window.
class InvocationCheck final : public Check {
public:
  using Check::Check;

  void invocation_arrived(double now, RequestId request, std::size_t number) override {
    const Deployment* deployment = evidence_.deployments[request];
    evidence_.require(deployment != nullptr && !deployment->has_left(), Law::everything_ends_once,
                      "request {} is invoked while it is not placed", std::size_t{request});
    evidence_.require(now < settings().duration, Law::one_window, "an invocation arrives after the duration");
    const bool is_new = arrivals_.emplace(std::pair(request, number), now).second;
    evidence_.require(is_new, Law::everything_ends_once, "an invocation arrives twice");
  }

  void invocation_ended(const InvocationEvent& event) override {
    const auto arrival = arrivals_.extract({event.request, event.number});
    evidence_.require(!arrival.empty(), Law::everything_ends_once, "an invocation ends twice, or has not arrived");
    const double arrived = arrival.mapped();
    evidence_.require(arrived == event.arrived && arrived <= event.started && event.started <= event.ended,
                      Law::one_order, "an invocation's times are out of order");
    evidence_.require(has_its_cause(event), Law::failures_harm_only_users,
                      "invocation {} of request {} ends as \"{}\" after {} retries, with no cause", event.number,
                      std::size_t{event.request}, failure_names.at(static_cast<std::size_t>(event.failure)),
                      event.retries);
    if (event.failure == Failure::none) check_not_too_soon(event);
    count(event);
  }

  void conclude(const Report& report) override {
    evidence_.require(arrivals_.empty(), Law::everything_ends_once, "{} invocations never end", arrivals_.size());
    const auto require_reported = [&](const std::string& key, double found) {
      evidence_.require_same(key, report.summary[key], found, Law::one_window);
    };
    require_reported("invocations", std::accumulate(ended_.begin(), ended_.end(), 0.0));
    require_reported("completed_invocations", ended_.front());
    require_reported("unfinished_invocations", ended_.back());
    for (std::size_t cause = 1; cause <= failure_causes; ++cause)
      require_reported(fmt::format("failed_{}", failure_names.at(cause)), ended_.at(cause));
    require_reported("retries", retries_);
    require_reported("mean_response_time_s", response_times_ / ended_.front());
    const double span =
        settings().duration != infinity ? settings().duration - settings().warm_up : report.summary["makespan_s"];
    if (span <= 0) return;
    evidence_.require_same("throughput_per_s", report.summary["throughput_per_s"], completed_in_window_ / span,
                           Law::one_window);
  }

private:
  [[nodiscard]] const SimulationSettings& settings() const { return evidence_.scenario.settings; }

  [[nodiscard]] bool has_moved(const Request& request) const {
    return std::ranges::any_of(evidence_.scenario.workload.source_moves,
                               [&](const SourceMove& move) { return move.to == request.source; });
  }

  [[nodiscard]] bool has_its_cause(const InvocationEvent& event) const {
    const Workload& workload = evidence_.scenario.workload;
    const Deployment& deployment = *evidence_.deployments[event.request];
    const Application& asked = workload.asked_by(deployment.request);
    const ServingPlan& serving = workload.application_of(deployment.request).serving;
    std::size_t retries = asked.serving.retries;
    if (asked.serving.fallback_id.valid())
      retries = std::min(retries, workload.applications[asked.serving.fallback_id].serving.retries);
    const bool met_a_failure = !evidence_.failed.empty() || evidence_.last_recovery >= event.arrived;
    const bool has_origins = asked.load.invocations.has_origins();
    const bool may_be_cut_off = has_origins || has_moved(deployment.request);
    if (event.retries > 0 && !met_a_failure && !may_be_cut_off) return false;
    switch (event.failure) {
      case Failure::hardware:
        return (met_a_failure || may_be_cut_off) && (event.retries >= retries || deployment.has_left());
      case Failure::unavailable:
        if (event.ended > event.arrived && retries > 0) return false;  // it should wait for the repair
        return has_origins || std::ranges::none_of(deployment.replicas, &ReplicaStatus::is_working);
      case Failure::deployment_ended:
        return deployment.has_left();
      case Failure::queue_full:
        return event.ended == event.arrived && evidence_.unfinished[event.request] >= serving.queue;
      default:
        return true;
    }
  }

  /// The seconds that no device can do a task in less than, as far as they are constant.
  [[nodiscard]] double least_seconds(const Task& task) const {
    double least = task.spare || task.parts == 0 ? 0 : infinity;
    for (const Variant& variant : task.variants) {
      const double seconds = variant.time.base.is_constant() ? variant.time.base.mean() : 0;
      for (std::size_t type = 0; type < variant.demands.size(); ++type) {
        if (variant.demands[type].runs) least = std::min(least, seconds / platform_.device_types[type]->speed);
      }
    }
    return least;
  }

  void check_not_too_soon(const InvocationEvent& event) const {
    const Workload& workload = evidence_.scenario.workload;
    const Application& asked = workload.asked_by(evidence_.deployments[event.request]->request);
    if (asked.serving.fallback_id.valid() || asked.graph.repeats.empty()) return;  // another graph may have served it
    for (const Task& task : asked.graph.tasks) {
      const double least =
          task.repeat.valid() ? least_seconds(task) * static_cast<double>(asked.graph.repeats[task.repeat].times) : 0;
      evidence_.require(event.ended - event.started >= least * (1 - 1e-6) - evidence_.time_slack(), Law::no_free_work,
                        "an invocation ends before all rounds of task {} can have run", task.name.text);
    }
  }

  void count(const InvocationEvent& event) {
    const double slack = 1e-10 * std::min(event.ended, 10.0) + 1e-15 * event.ended;
    const bool came_in_window = event.arrived >= settings().warm_up - slack;
    const bool ended_in_window = came_in_window || event.ended > settings().warm_up + slack;
    const bool is_completed = event.failure == Failure::none;
    if (is_completed && ended_in_window && event.ended <= settings().duration + slack) ++completed_in_window_;
    if (!came_in_window) return;
    ++ended_.at(static_cast<std::size_t>(event.failure));
    retries_ += event.retries;
    if (is_completed) response_times_ += event.ended - event.arrived;
  }

  std::map<std::pair<RequestId, std::size_t>, double> arrivals_;
  std::array<double, failure_names.size()> ended_{};
  double completed_in_window_ = 0;
  double response_times_ = 0;
  double retries_ = 0;
};

}  // namespace

std::unique_ptr<Check> check_invocations(const Evidence& evidence) {
  return std::make_unique<InvocationCheck>(evidence);
}

}  // namespace kumosim::audit
