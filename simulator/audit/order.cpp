#include <algorithm>
#include <unordered_map>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// Within an instant, what began before it ends first; then come recoveries, failures, and arrivals with decisions.
class OrderCheck final : public Check {
public:
  explicit OrderCheck(const Evidence& evidence) : Check(evidence), placed_at_(evidence.deployments.size(), infinity) {}

  void run_began(const RunEvent& event) override { began_[event.run] = event.now; }
  void run_stopped(const RunEvent& event) override { stop(event.run, event.seconds_left); }
  void sending_began(const SendingEvent& event) override { began_[event.transfer] = event.now; }
  void sending_stopped(double /*now*/, const void* transfer, double bytes_left) override { stop(transfer, bytes_left); }

  void health_changed(double /*now*/, const Part& /*part*/, bool failed) override {
    if (failed) {
      reach(Stage::failures);
    } else if (!has_instant_repairs()) {
      reach(Stage::recoveries);
    }
  }

  void invocation_arrived(double /*now*/, RequestId /*request*/, std::size_t /*number*/) override {
    reach(Stage::arrivals);
  }

  void deployment_changed(double now, const Deployment& deployment) override {
    double& placed_at = placed_at_[deployment.request.id];
    if (placed_at == infinity) {
      placed_at = now;
      reach(Stage::arrivals);
    }
    const bool ends_its_lifetime = deployment.status == Status::departed && !deployment.request.until_done;
    if (ends_its_lifetime && !is_now(placed_at)) reach(Stage::ends);
  }

private:
  enum class Stage : std::uint8_t { ends, recoveries, failures, arrivals };

  [[nodiscard]] bool is_now(double time) const { return evidence_.now - time <= 5e-16 * evidence_.now; }
  [[nodiscard]] bool has_instant_repairs() const {
    return std::ranges::any_of(evidence_.scenario.failures,
                               [](const FailurePlan& plan) { return plan.repair.mean() == 0; });
  }

  void stop(const void* work, double left) {
    const double began = began_.extract(work).mapped();
    if (left == 0 && evidence_.now - began > evidence_.time_slack()) reach(Stage::ends);
  }

  void reach(Stage stage) {
    constexpr std::array names{"an end", "a recovery", "a failure", "an arrival"};
    const bool is_same_instant = is_now(stage_time_);
    evidence_.require(!is_same_instant || stage >= stage_, Law::one_order, "{} comes after {}",
                      names.at(static_cast<std::size_t>(stage)), names.at(static_cast<std::size_t>(stage_)));
    stage_ = stage;
    stage_time_ = evidence_.now;
  }

  std::unordered_map<const void*, double> began_;
  std::vector<double> placed_at_;
  Stage stage_ = Stage::ends;
  double stage_time_ = 0;
};

}  // namespace

std::unique_ptr<Check> check_order(const Evidence& evidence) { return std::make_unique<OrderCheck>(evidence); }

}  // namespace kumosim::audit
