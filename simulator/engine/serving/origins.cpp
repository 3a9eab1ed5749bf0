#include "engine/serving/origins.hpp"

#include <utility>

#include "model/prediction.hpp"

namespace kumosim {
namespace {

std::vector<Place> origins_of(const Platform& platform, const InvocationPlan& plan, const Placement& placement) {
  std::vector<Place> origins = plan.origins;
  if (plan.origin == InvocationPlan::Origin::site) {
    for (const NodeId node : platform.sites[placement.site].nodes) origins.push_back(platform.place_of(node));
  }
  if (plan.origin != InvocationPlan::Origin::group) return origins;
  for (const Replica& replica : placement.replicas) {
    for (const Binding& binding : replica.bindings) {
      if (!binding.device.valid()) continue;
      const Place host = platform.place_of(platform.devices[binding.device].node);
      if (std::ranges::count(origins, host) == 0) origins.push_back(host);
    }
  }
  return origins;
}

}  // namespace

Origins::Origins(const Platform& platform, const Health& health, const Router& router, Network& network,
                 const InvocationPlan& plan, const Application& application, Deployment deployment)
    : platform_(platform),
      health_(health),
      router_(router),
      network_(network),
      application_(application),
      deployment_(std::move(deployment)),
      places_(origins_of(platform, plan, deployment_.placement)) {}

/// Flows with a reservation keep the route on which it is held.
std::shared_ptr<const Origins::Access> Origins::connect(const Place& origin) const {
  const Placement& placed = deployment_.placement;
  const TaskGraph& graph = application_.graph;
  Access access;
  for (Replica rerouted : placed.replicas) {
    for (std::size_t i = 0; i < rerouted.routes.size(); ++i) {
      const Ends ends = ends_of(platform_, graph, rerouted, i, origin);
      Route& route = rerouted.routes[i];
      if (ends.flow.bandwidth == 0 && (!ends.from.device.valid() || !ends.to.device.valid())) {
        route.clear();
        if (!router_.append(ends, placed, route)) return nullptr;
      }
      access.ways.push_back(&network_.way({route.data(), route.size()}));
    }
    access.predicted.push_back(
        predict_response_time(platform_, graph, rerouted, deployment_.request.mean_input(application_)));
  }
  return std::make_shared<const Access>(std::move(access));
}

std::shared_ptr<const Origins::Access> Origins::draw(Random random) {
  if (std::exchange(health_version_, health_.version()) != health_.version())
    known_.assign(places_.size(), std::nullopt);
  const std::size_t first = random.below(places_.size());
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const std::size_t index = (first + i) % places_.size();
    auto& access = known_[index];
    if (!access)
      access = !places_[index].node.valid() || health_.up(places_[index].node) ? connect(places_[index]) : nullptr;
    if (*access) return *access;
  }
  return nullptr;
}

}  // namespace kumosim
