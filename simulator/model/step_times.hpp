#pragma once

#include <span>

#include "model/placement.hpp"

namespace kumosim {

/// The mean time of one run of one part of a task, alone.
double mean_task_time(const Platform& platform, const Task& task, const Binding& binding, double input);

/// What batching does to an invocation, on average.
struct Batched {
  double wait = 0;
  double size = 1;
};
Batched batched(const Batching& batch, const InvocationPlan& plan, const ServingPlan& serving);
/// The mean time of one run of such a batch.
double batch_time(const Platform& platform, const Task& task, const Binding& binding, double input,
                  const Batched& batch);

/// The seconds of all of its device that one part of a task takes for each invocation.
double device_seconds(const Platform& platform, const Application& application, const InvocationPlan& plan,
                      const Task& task, const Binding& binding, double input);

/// How long a shared transfer takes from end to end, if it sends for `sending` seconds on the fair network.
double shared_transfer_time(const Platform& platform, const Route& route, double bytes, double sending);
/// How long a transfer takes over a route on which nothing else is sent or reserved.
double lone_transfer_time(const Platform& platform, const Flow& flow, const Route& route, double bytes);
double circuit_transfer_time(const Fabric& fabric, const Flow& flow, std::size_t hops, double bytes);
/// Either, for a connection of a replica.
double lone_transfer_time(const Platform& platform, const TaskGraph& graph, const Replica& replica,
                          std::size_t connection, double input);

/// The critical path of one replica if nothing meets. `starts`, if given, gets the time at which each instance begins.
double uncontended_time(const Platform& platform, const TaskGraph& graph, const Replica& replica, double input,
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

}  // namespace kumosim
