#pragma once

#include "audit/check.hpp"

namespace kumosim::audit {

/// Stands between the engine and its observer, and has every event checked against the laws. Throws Breach.
class Auditor final : public Observer {
public:
  Auditor(const Scenario& scenario, Observer& observer);

  [[nodiscard]] Wishes wishes() const override;
  void window_opened(double now) override;
  void window_closed(double now) override;
  void health_changed(double now, const Part& part, bool failed) override;
  void requests_admitted(double now, std::size_t requests) override { observer_.requests_admitted(now, requests); }
  void deployment_changing(double now, const Deployment& deployment) override;
  void deployment_changed(double now, const Deployment& deployment) override;
  void reserved(double now, const Claims& claims, Holder holder, int sign) override;
  void invocation_arrived(double now, RequestId request, std::size_t number) override;
  void invocation_ended(const InvocationEvent& event) override;
  void task_ran(const TaskEvent& event) override { observer_.task_ran(event); }
  void run_began(const RunEvent& event) override;
  void run_stopped(const RunEvent& event) override;
  void sending_began(const SendingEvent& event) override;
  void sending_stopped(double now, const void* transfer, double bytes_left) override;
  void sampled(double now, const Usage& usage) override { observer_.sampled(now, usage); }
  void progressed(double now, std::size_t requests) override { observer_.progressed(now, requests); }

  /// Call once, when the run has ended.
  void conclude(const Finished& run);

private:
  void advance(double now);
  template <class... Parameters, class... Arguments>
  void tell(void (Observer::*event)(Parameters...), const Arguments&... arguments);

  Evidence evidence_;
  Observer& observer_;
  std::vector<std::unique_ptr<Check>> checks_;
};

/// Runs a scenario under an Auditor, and closes the recorder.
Outcome simulate_audited(Scenario& scenario, Recorder& recorder);

}  // namespace kumosim::audit
