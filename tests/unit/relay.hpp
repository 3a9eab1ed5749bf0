#pragma once

#include "engine/observer.hpp"

namespace kumosim::test {

/// Passes every event on, so that a test need override only those that it wants to see or to falsify.
class Relay : public Observer {
public:
  explicit Relay(Observer& next) : next_(next) {}

  [[nodiscard]] Wishes wishes() const override { return next_.wishes(); }
  void window_opened(double now) override { next_.window_opened(now); }
  void window_closed(double now) override { next_.window_closed(now); }
  void health_changed(double now, const Part& part, bool failed) override { next_.health_changed(now, part, failed); }
  void deployment_changing(double now, const Deployment& one) override { next_.deployment_changing(now, one); }
  void deployment_changed(double now, const Deployment& one) override { next_.deployment_changed(now, one); }
  void reserved(double now, const Claims& claims, Holder holder, int sign) override {
    next_.reserved(now, claims, holder, sign);
  }
  void invocation_arrived(double now, RequestId request, std::size_t number) override {
    next_.invocation_arrived(now, request, number);
  }
  void invocation_ended(const InvocationEvent& event) override { next_.invocation_ended(event); }
  void task_ran(const TaskEvent& event) override { next_.task_ran(event); }
  void run_began(const RunEvent& event) override { next_.run_began(event); }
  void run_stopped(const RunEvent& event) override { next_.run_stopped(event); }
  void sending_began(const SendingEvent& event) override { next_.sending_began(event); }
  void sending_stopped(double now, const void* transfer, double bytes_left) override {
    next_.sending_stopped(now, transfer, bytes_left);
  }
  void sampled(double now, const Usage& usage) override { next_.sampled(now, usage); }

private:
  Observer& next_;
};

}  // namespace kumosim::test
