#pragma once

#include "model/placement.hpp"

namespace kumosim {

/// Fills in the claims and metrics of a placement whose bindings, routes and circuits are set.
void assess(const Platform& platform, const Application& application, const Request& request, Placement& placement);

/// The critical path of one replica, with mean times and sizes and no other traffic.
double predict_response_time(const Platform& platform, const Application& application, const Request& request,
                             const Placement& placement, std::size_t replica);

/// The slots that each connection of a flow holds: one, or as many as its bandwidth needs.
std::size_t circuits_needed(const Flow& flow, const Fabric& fabric);

/// How long the devices that `after` newly uses take to be cleared and loaded.
double reload_time(const Platform& platform, const Placement& after, const Placement& before);

inline const Demand& demand_of(const Platform& platform, const Task& task, const Binding& binding) {
  return task.variants[binding.variant].demands[platform.devices[binding.device].type];
}

}  // namespace kumosim
