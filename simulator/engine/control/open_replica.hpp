#pragma once

#include "model/assessment.hpp"
#include "policy/cluster_view.hpp"

namespace kumosim {

/// One replica of a deployment, put to the planner or to a policy as if it were a request of its own: it must keep off
/// its siblings' nodes where tasks are spread, and within what they leave of the price limit.
class OpenReplica {
public:
  OpenReplica(const ClusterView& cluster, RequestId id, std::size_t replica)
      : view_(cluster), request_(cluster.deployments[id].request), vacancy_{replica, {}} {
    const Deployment& deployment = cluster.deployments[id];
    const TaskGraph& graph = cluster.workload().application_of(request_).graph;
    double for_siblings = 0;
    for (std::size_t other = 0; other < deployment.replicas.size(); ++other) {
      if (other == replica || !deployment.replicas[other].is_alive()) continue;
      vacancy_.siblings.push_back(&deployment.placement.replicas[other]);
      const Price price = price_of(cluster.platform(), graph, deployment.placement.replicas[other]);
      for_siblings += price.reserved + price.by_use;
    }
    request_.max_price = std::max(0.0, request_.max_price - for_siblings);
    view_.vacancy = &vacancy_;
  }
  OpenReplica(const OpenReplica&) = delete;
  OpenReplica& operator=(const OpenReplica&) = delete;

  /// Its candidates have one replica each.
  [[nodiscard]] const ClusterView& view() const { return view_; }
  [[nodiscard]] const Request& request() const { return request_; }

private:
  ClusterView view_;
  Request request_;
  Vacancy vacancy_;
};

}  // namespace kumosim
