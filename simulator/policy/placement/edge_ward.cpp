#include "policy/placement.hpp"

namespace kumosim {
namespace {

class EdgeWard final : public PlacementPolicy {
public:
  Decision place(const Request& request, const ClusterView& cluster) override {
    std::optional<Placement> chosen = cluster.best(request, {.takes_any = true}).placement;
    if (!chosen || chosen->metrics.overload > 0) return place_at_best(request, cluster);
    const TaskGraph& graph = cluster.workload().application_of(request).graph;
    const std::size_t instances = graph.instances.size();
    std::vector<std::uint32_t> most_hops(chosen->replicas.size() * instances, UINT32_MAX);
    for (std::size_t first = 0; first < most_hops.size(); first += graph.task_of(first % instances).parts) {
      const std::uint32_t so_far =
          hops_to(chosen->replicas[first / instances].bindings[first % instances], request, cluster);
      for (most_hops[first] = 0; most_hops[first] < so_far; ++most_hops[first]) {
        std::optional<Placement> nearer = cluster.best(request, {.most_hops = most_hops, .takes_any = true}).placement;
        if (!nearer || nearer->metrics.overload > 0) continue;
        chosen = std::move(nearer);
        break;
      }
    }
    // Among the placements that are as near, the request's own best.
    return Decision::place(cluster.best(request, {.most_hops = most_hops}).placement.value_or(*chosen));
  }

private:
  static std::uint32_t hops_to(const Binding& binding, const Request& request, const ClusterView& cluster) {
    const SiteId site = cluster.platform().devices[binding.device].site;
    const Router::Sites sites = cluster.planner.sites_for(request);
    const auto found = std::ranges::find(sites, site, &Router::Reachable::site);
    return found == sites.end() ? 0 : found->hops;
  }
};

const Registered<EdgeWard> edge_ward_placement(
    "edge-ward", "Each task in turn as near to the source as room, load and the request's limits allow.");

}  // namespace
}  // namespace kumosim
