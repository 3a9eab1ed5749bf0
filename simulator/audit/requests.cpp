#include <cmath>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// Each request is placed or rejected, stays for its lifetime, and is counted once in each breakdown.
class RequestCheck final : public Check {
public:
  explicit RequestCheck(const Evidence& evidence)
      : Check(evidence), requests_(evidence.scenario.workload.requests), stays_(requests_.size()) {}

  void deployment_changed(double now, const Deployment& deployment) override {
    const Request& request = requests_[deployment.request.id];
    Stay& stay = stays_[request.id];
    evidence_.require(stay.end == infinity, Law::everything_ends_once, "request {} changes after it has left",
                      std::size_t{request.id});
    if (stay.start == infinity) {
      stay.start = now;
      evidence_.require(now >= request.arrival - evidence_.time_slack() && now < settings().duration, Law::one_window,
                        "request {} starts before it arrives, or after the duration", std::size_t{request.id});
    }
    stay.waiting_again.set(now, deployment.status == Status::waiting ? 1 : 0);
    if (!deployment.has_left()) return;
    stay.end = now;
    if (deployment.status == Status::departed && !request.until_done) {
      evidence_.require_same("a request's stay", now - stay.start, request.lifetime, Law::everything_ends_once,
                             evidence_.time_slack());
    }
  }

  void conclude(const Report& report) override {
    const double end = report.outcome.window_end;
    const double expected_end = settings().duration != infinity ? settings().duration : evidence_.now;
    evidence_.require_same("the end of the window", end, expected_end, Law::one_window);
    double counted = 0;
    double placed = 0;
    double waiting = 0;
    double waits = 0;
    for (const Request& request : requests_) {
      check_end(request, report.outcome);
      if (!belongs_to_window(request)) continue;
      const double start = stays_[request.id].start;
      const bool still_waits =
          start == infinity && report.outcome.requests[request.id].rejection().cause == still_waiting;
      ++counted;
      placed += start != infinity ? 1 : 0;
      waiting += still_waits ? 1 : 0;
      if (start != infinity || still_waits) waits += std::min(start, end) - request.arrival;
      waits += stays_[request.id].waiting_again.until(end);
    }
    const Summary& summary = report.summary;
    evidence_.require_same("requests", summary["requests"], counted, Law::one_window);
    evidence_.require_same("placed", summary["placed"], placed, Law::everything_ends_once);
    evidence_.require_same("rejected", summary["rejected"], counted - placed, Law::everything_ends_once);
    evidence_.require_same("mean_wait_s", summary["mean_wait_s"], waits / (placed + waiting), Law::one_window,
                           evidence_.time_slack());
    check_breakdown(report);
    check_ranges(summary);
  }

private:
  struct Stay {
    double start = infinity;
    double end = infinity;
    Area waiting_again;
  };

  [[nodiscard]] const SimulationSettings& settings() const { return evidence_.scenario.settings; }

  [[nodiscard]] bool belongs_to_window(const Request& request) const {
    const bool has_lifetime = request.lifetime != infinity || request.until_done;
    return !has_lifetime || request.arrival >= settings().warm_up * (1 - 1e-13);
  }

  void check_end(const Request& request, const Outcome& outcome) const {
    const Stay& stay = stays_[request.id];
    const Status status = outcome.deployments[request.id].status;
    if (stay.start == infinity) {
      const bool is_rejected = status == Status::rejected && !outcome.requests[request.id].rejection().cause.empty();
      evidence_.require(is_rejected, Law::everything_ends_once, "request {} neither ran nor was rejected with a cause",
                        std::size_t{request.id});
    } else if (stay.end == infinity) {
      const bool is_overdue = stay.start + request.lifetime < outcome.window_end - evidence_.time_slack();
      evidence_.require(status == Status::running && !is_overdue, Law::everything_ends_once, "request {} never leaves",
                        std::size_t{request.id});
    }
  }

  void check_breakdown(const Report& report) const {
    for (const std::string_view by : {"application", "tier"}) {
      for (const char* key : {"placed", "departed", "lost", "moved", "invocations", "total_bill"}) {
        double sum = 0;
        for (const Group& group : report.groups) sum += group.by == by ? group.summary[key] : 0;
        evidence_.require_same(fmt::format("the sum of {} by {}", key, by), sum, report.summary[key],
                               Law::everything_ends_once, 1e-12);
      }
    }
  }

  void check_ranges(const Summary& summary) const {
    for (const auto& [key, value] : summary.entries()) {
      const bool is_a_share = key.ends_with("_utilisation") || key.ends_with("_allocation") || key.ends_with("_use") ||
                              key.ends_with("satisfaction") || key == "availability";
      const bool is_out_of_range = value < -1e-9 || value > 1 + 1e-6;
      evidence_.require(!std::isinf(value) && !(is_a_share && is_out_of_range), Law::one_window, "{} is {}", key,
                        value);
    }
  }

  const std::vector<Request>& requests_;
  std::vector<Stay> stays_;
};

}  // namespace

std::unique_ptr<Check> check_requests(const Evidence& evidence) { return std::make_unique<RequestCheck>(evidence); }

}  // namespace kumosim::audit
