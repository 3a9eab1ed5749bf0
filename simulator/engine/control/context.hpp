#pragma once

#include "engine/control/cluster.hpp"
#include "engine/outcome.hpp"

namespace kumosim {

/// What every part of the control plane works with.
struct ControlContext {
  const Scenario& scenario;
  const Window& window;
  Agenda& agenda;
  Cluster& cluster;
  Outcome& outcome;

  [[nodiscard]] const Application& application_of(RequestId id) const {
    return scenario.workload.application_of(cluster[id].request);
  }
};

}  // namespace kumosim
