#pragma once

#include <vector>

#include "model/load.hpp"
#include "model/task_graph.hpp"

namespace kumosim {

/// How an application is served: by how many copies, with what queues, and what a move or a failure does to it.
struct ServingPlan {
  std::size_t replicas = 1;
  std::vector<Name> replica_places;
  Name dispatch{"round-robin", {}};
  Name mapping;
  bool one_site = false;
  std::size_t workers = 1;
  std::size_t queue = unlimited;
  std::size_t retries = 0;
  double state = 0;
  double downtime = 0;
  Name fallback;

  ApplicationId fallback_id;
  std::vector<IdRange<SiteId>> replica_sites;  ///< set by Application::prepare()
};

struct Application {
  Name name;
  ApplicationId family;  ///< the declared application, if this one is a request's variation of it
  TaskGraph graph;
  ServingPlan serving;
  Load load;
  std::array<double, dimension_count> least_claim{};  ///< of all replicas, wherever they run; set by prepare()
  double reserved_bandwidth = 0;                      ///< by all connections of all replicas; likewise

  /// Looks up names and derives the rest. Throws InputError for unknown names and cycles.
  void prepare(const Platform& platform);

  /// Turns it into what a job runs: each task works for as many seconds as the input, on a device of speed 1.
  void make_gang(const Platform& platform);

  /// Whether a task that follows no other may run at a site.
  [[nodiscard]] bool allows(const Task& task, std::size_t replica, SiteId source, SiteId site) const {
    if (task.at_source) return site == source;
    if (task.sites) return task.sites->contains(site);
    return serving.replica_sites.empty() || serving.replica_sites[replica].contains(site);
  }
  /// Of the work. Only one replica serves each invocation, but all work on a job.
  [[nodiscard]] double share_of_a_replica() const {
    return graph.is_gang ? 1 : 1 / static_cast<double>(serving.replicas);
  }
  [[nodiscard]] bool is_on_one_node() const { return serving.replicas == 1 && graph.is_on_one_node(); }
  /// In all replicas.
  [[nodiscard]] std::size_t instance_count() const { return serving.replicas * graph.instances.size(); }
  [[nodiscard]] const Task& task_of(std::size_t instance) const {
    return graph.task_of(instance % graph.instances.size());
  }
};

}  // namespace kumosim
