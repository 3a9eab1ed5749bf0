#pragma once

#include "model/placement.hpp"

namespace kumosim {

/// A replica's price a month.
struct Price {
  double reserved = 0;  ///< of the devices and bandwidth that it holds
  double by_use = 0;    ///< of shared devices, if it used them all the time
};
Price price_of(const Platform& platform, const TaskGraph& graph, const Replica& replica);

/// Adds up what some replicas of a request reserve and give.
class Assessment {
public:
  Assessment(const Platform& platform, const Application& application, const Request& request)
      : platform_(platform), application_(application), input_(request.mean_input(application)) {}

  void add_claims(const Replica& replica);
  void add_metrics(const Replica& replica);
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }
  /// Call once, last.
  Claims take_claims();

private:
  void claim_circuit(const Replica& replica, const HeldCircuit& circuit);

  const Platform& platform_;
  const Application& application_;
  double input_;
  Claims claims_;
  Metrics metrics_;
};

/// Fills in the claims and metrics of a placement whose replicas are set.
void assess(const Platform& platform, const Application& application, const Request& request, Placement& placement);

}  // namespace kumosim
