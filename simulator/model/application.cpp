#include "model/application.hpp"

#include <algorithm>

#include "model/names.hpp"

namespace kumosim {
namespace {

void find_replica_sites(const Platform& platform, ServingPlan& serving, Diagnostics& errors) {
  serving.replica_sites.clear();
  for (const Name& place : serving.replica_places)
    errors.attempt(place.where, [&] { serving.replica_sites.push_back(select_sites(platform, place.text)); });
}

void find_origins(const Platform& platform, InvocationPlan& plan, Diagnostics& errors) {
  using Origin = InvocationPlan::Origin;
  if (plan.from.empty() || plan.from.text == "source") return;
  if (plan.from.text == "group") {
    plan.origin = Origin::group;
  } else if (plan.from.text == "site") {
    plan.origin = Origin::site;
  } else {
    plan.origin = Origin::listed;
    errors.attempt(plan.from.where, [&] { plan.origins = select_places(platform, plan.from.text); });
  }
}

/// Nothing if no device runs the task.
double least_claim_of(const Task& task, std::size_t dimension) {
  double least = infinity;
  for (const Variant& variant : task.variants) {
    for (const Demand& demand : variant.demands) {
      if (demand.runs) least = std::min(least, static_cast<double>(demand.claim[dimension]));
    }
  }
  return least == infinity ? 0 : least;
}

}  // namespace

void Application::prepare(const Platform& platform) {
  Diagnostics errors;
  find_replica_sites(platform, serving, errors);
  find_origins(platform, load.invocations, errors);
  graph.prepare(platform, name, serving.replicas, errors);
  reserved_bandwidth = 0;
  for (std::size_t connection = 0; connection < graph.connections.size(); ++connection)
    reserved_bandwidth += graph.flow_of(connection).bandwidth * static_cast<double>(serving.replicas);
  least_claim = {};
  for (const Task& task : graph.tasks) {
    for (std::size_t d = 0; d < dimension_count; ++d)
      least_claim[d] += least_claim_of(task, d) * static_cast<double>(task.parts * serving.replicas);
  }
}

void Application::make_gang(const Platform& platform) {
  graph.is_gang = true;
  graph.repeats.clear();
  load = {};
  for (Flow& flow : graph.flows) flow.size = {};
  for (Task& task : graph.tasks) {
    task.rounds = 1;
    task.batch = {};
    task.on_every_node &= !task.spare;
    if (task.spare) task.parts = 0;
    // A task's input is divided among its parts.
    for (Variant& variant : task.variants) variant.time = {{}, static_cast<double>(task.parts)};
  }
  prepare(platform);
}

}  // namespace kumosim
