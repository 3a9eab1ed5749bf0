#pragma once

#include "model/placement.hpp"

namespace kumosim {

/// Adds up what some replicas of a request reserve and give.
class Assessment {
public:
  Assessment(const Platform& platform, const Application& application, const Request& request)
      : platform_(platform), application_(application), input_(request.mean_input(application)) {}

  void add(const Replica& replica);
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }
  /// Call once, last.
  Claims take_claims();

private:
  void add_devices(const Replica& replica);
  void add_bandwidth(const Replica& replica);
  void add_circuit(const Replica& replica, const HeldCircuit& circuit);

  const Platform& platform_;
  const Application& application_;
  double input_;
  Claims claims_;
  Metrics metrics_;
};

/// Fills in the claims and metrics of a placement whose replicas are set.
void assess(const Platform& platform, const Application& application, const Request& request, Placement& placement);

}  // namespace kumosim
