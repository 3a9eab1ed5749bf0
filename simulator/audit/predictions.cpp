#include <set>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// An invocation that has the platform to itself takes the time that was predicted, unless that is an estimate.
class PredictionCheck final : public Check {
public:
  using Check::Check;

  void invocation_arrived(double now, RequestId /*request*/, std::size_t /*number*/) override {
    if (under_way_ > 0 || !moving_.empty()) disturbed_at_ = now;
    ++under_way_;
  }

  void invocation_ended(const InvocationEvent& event) override {
    --under_way_;
    if (under_way_ > 0) disturbed_at_ = event.ended;
    if (event.failure != Failure::none || event.is_estimate || disturbed_at_ >= event.arrived) return;
    const double measured = event.ended - event.arrived;
    // Reserved bandwidth is counted in whole bits.
    evidence_.require_same("a lone invocation's predicted time", event.predicted, measured,
                           Law::prediction_is_measurement, evidence_.time_slack() + 1e-5 * measured);
  }

  void deployment_changed(double now, const Deployment& deployment) override {
    if (under_way_ > 0) disturbed_at_ = now;
    if (deployment.is_moving()) moving_.insert(deployment.request.id);
    if (!deployment.is_moving()) moving_.erase(deployment.request.id);
  }

  void health_changed(double now, const Part& /*part*/, bool /*failed*/) override { disturbed_at_ = now; }

private:
  std::size_t under_way_ = 0;
  double disturbed_at_ = -infinity;
  std::set<RequestId> moving_;
};

}  // namespace

std::unique_ptr<Check> check_predictions(const Evidence& evidence) {
  return std::make_unique<PredictionCheck>(evidence);
}

}  // namespace kumosim::audit
