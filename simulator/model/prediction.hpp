#pragma once

#include <span>

#include "model/placement.hpp"

namespace kumosim {

inline const Demand& demand_of(const Platform& platform, const Task& task, const Binding& binding) {
  return task.variants[binding.variant].demands[platform.devices[binding.device].type];
}

/// The mean time of one run of one part of a task, alone.
double mean_task_time(const Platform& platform, const Task& task, const Binding& binding, double input);

/// The critical path of one replica, with mean times and sizes and no other traffic. `starts`, if given, gets the time
/// at which each instance begins.
double predict_response_time(const Platform& platform, const TaskGraph& graph, const Replica& replica, double input,
                             std::vector<double>* starts = nullptr);

/// The site at which these replicas spend most of their task time; among equals, `preferred` or else the first.
SiteId site_of_work(const Platform& platform, const TaskGraph& graph, std::span<const Replica> replicas, double input,
                    SiteId preferred);
inline SiteId site_of_work(const Platform& platform, const Application& application, const Request& request,
                           const Placement& placement) {
  if (application.instance_count() == 1) return platform.devices[placement.first_device()].site;
  return site_of_work(platform, application.graph, span_of(placement.replicas), request.mean_input(application),
                      placement.site);
}

/// The slots that each connection of a flow holds: one, or as many as its bandwidth needs.
std::size_t circuits_needed(const Flow& flow, const Fabric& fabric);

/// The STDM fabric on which a connection of a replica has its circuits, if any.
const Fabric* circuit_fabric_of(const Platform& platform, const TaskGraph& graph, const Replica& replica,
                                std::size_t connection);

/// How long the devices that `after` newly uses take to be cleared and loaded.
double reload_time(const Platform& platform, const Replica& after, const Replica& before);

}  // namespace kumosim
