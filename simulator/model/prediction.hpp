#pragma once

#include "model/offered_load.hpp"
#include "model/placement.hpp"

namespace kumosim {

/// How long an invocation takes on one replica, with mean times and sizes.
struct Prediction {
  double response_time = 0;
  double unqueued = 0;  ///< if it meets nothing but its own tasks and flows
  double overload = 0;  ///< the highest load on a part that cannot carry it, or 0
  bool is_estimate = false;
};

Prediction predict(const Platform& platform, const Application& application, const InvocationPlan& plan,
                   const Replica& replica, double input, const Surroundings& surroundings);

/// Whether the prediction for a replica depends on what others reserve and offer.
bool shares_a_part(const Platform& platform, const TaskGraph& graph, const Replica& replica);

}  // namespace kumosim
