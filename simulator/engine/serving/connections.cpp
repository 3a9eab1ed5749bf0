#include "engine/serving/connections.hpp"

#include <set>

#include "model/step_times.hpp"

namespace kumosim {
namespace {

/// Makes the reservations of a replica's circuits, connection by connection in order.
class CircuitReservations {
public:
  CircuitReservations(NetworkModel& network, const Platform& platform, const Replica& replica)
      : network_(network), platform_(platform), replica_(replica), next_(replica.circuits.begin()) {}

  std::unique_ptr<Reservation> make(std::size_t connection, const Flow& flow, const Fabric& fabric) {
    const auto slots = static_cast<double>(circuits_needed(flow, fabric));
    Route crossed;
    std::vector<Reservation::Carrier> carriers;
    for (; next_ != replica_.circuits.end() && next_->connection == connection; ++next_) {
      for (const std::uint32_t arc : next_->arcs) {
        const ChannelId channel = platform_.channel(fabric, arc);
        crossed.push_back(channel);
        // The words of a multicast cross its trunk once.
        if (counted_.emplace(next_->fabric, arc, next_->slot).second) carriers.emplace_back(channel, 1 / slots);
      }
    }
    const double latency = fabric.circuit_latency(replica_.routes[connection].size());
    return std::make_unique<Reservation>(network_.prepare(crossed), fabric.circuit_rate() * slots, latency, carriers);
  }

private:
  NetworkModel& network_;
  const Platform& platform_;
  const Replica& replica_;
  ShortVector<HeldCircuit>::const_iterator next_;
  std::set<std::tuple<std::size_t, std::uint32_t, std::uint32_t>> counted_;
};

Prediction predict_now(const ServingContext& context, const Deployment& deployment, const Request& request,
                       const Replica& replica) {
  const Assessment assessment(context.platform, context.scenario.workload, request);
  const Claims& claims = deployment.placement.claims;
  return assessment.predict(replica, assessment.surroundings(*context.ledger, claims, claims));
}

}  // namespace

Connections::Reservations Connections::connect(ServingContext& context, const Deployment& deployment,
                                               std::size_t index) {
  const Workload& workload = context.scenario.workload;
  const Application& application = workload.application_of(deployment.request);
  const TaskGraph& graph = application.graph;
  const Replica& replica = deployment.placement.replicas[index];
  CircuitReservations circuits(context.network, context.platform, replica);
  Reservations dropped;
  own_.resize(graph.connections.size());
  for (std::size_t connection = 0; connection < own_.size(); ++connection) {
    const Connection& joined = graph.connections[connection];
    const Flow& flow = graph.flows[joined.flow];
    const Fabric* fabric = circuit_fabric_of(context.platform, graph, replica, connection);
    PreparedRoute& route = context.network.prepare(replica.routes[connection]);
    Own& own = own_[connection];
    own.is_lost = false;
    if (fabric == nullptr && own.route == &route) continue;
    if (own.reservation) dropped.push_back(std::move(own.reservation));
    own.has_source = joined.has_source();
    if (fabric != nullptr) {
      own.reservation = circuits.make(connection, flow, *fabric);
    } else if (flow.bandwidth > 0) {
      own.reservation = std::make_unique<Reservation>(context.platform, route, flow.bandwidth, flow.forwarding);
    }
    own.route = own.reservation ? &own.reservation->route() : &route;
  }
  const bool has_origins = workload.invocations_of(deployment.request).has_origins();
  shares_a_part_ = has_origins || shares_a_part(context.platform, graph, replica);
  predict_anew(context, deployment, index);
  if (application.serving.replicas > 1 || has_origins) {
    std::vector<double> leads;
    uncontended_time(context.platform, graph, replica, deployment.request.mean_input(application), &leads);
    approaches_ = std::make_unique<Approaches>(Approaches{&context,
                                                          &deployment,
                                                          deployment.request.application,
                                                          replica,
                                                          std::move(leads),
                                                          {},
                                                          context.health.version()});
  }
  return dropped;
}

void Connections::predict_anew(const ServingContext& context, const Deployment& deployment, std::size_t replica) {
  predicted_ = predict_now(context, deployment, deployment.request, deployment.placement.replicas[replica]);
  ledger_version_ = context.ledger->version();
}

const Prediction& Connections::predicted_from(const Place& origin) {
  Approach& known = approach(origin);
  if (known.ledger_version == ledger_version_) return known.predicted;
  // The deployment may have left its fallback since.
  Request request = approaches_->deployment->request;
  request.application = approaches_->application;
  known.predicted = predict_now(*approaches_->context, *approaches_->deployment, request, known.rerouted);
  known.ledger_version = ledger_version_;
  return known.predicted;
}

void Connections::give_up_room(NetworkModel& network) {
  for (const Own& own : own_) {
    if (own.reservation) network.give_up(*own.reservation);
  }
}

void Connections::lose_source() {
  for (Own& own : own_) own.is_lost = own.has_source;
}

const std::vector<double>& Connections::leads(const Invocation& invocation) {
  return invocation.origin_site.valid() ? approach(invocation.origin()).leads : approaches_->leads;
}

Connections::Approach& Connections::approach(const Place& origin) {
  Approaches& known = *approaches_;
  ServingContext& context = *known.context;
  if (known.health_version != context.health.version()) known.by_origin.clear();
  known.health_version = context.health.version();
  const std::size_t key = origin.node.valid() ? context.platform.sites.size() + origin.node : origin.site;
  const auto [entry, is_new] = known.by_origin.try_emplace(key);
  Approach& approach = entry->second;
  if (!is_new) return approach;

  const Application& application = context.scenario.workload.applications[known.application];
  const TaskGraph& graph = application.graph;
  Replica& rerouted = approach.rerouted;
  rerouted = known.replica;
  approach.routes.resize(own_.size());
  for (std::size_t connection = 0; connection < own_.size(); ++connection) {
    if (own_[connection].reservation || !own_[connection].has_source) continue;
    const Ends ends = ends_of(context.platform, graph, rerouted, connection, origin);
    Route& route = rerouted.routes[connection];
    route.clear();
    if (context.planner.shared_route(known.deployment->request.id, ends, known.deployment->placement, route)) {
      approach.routes[connection] = &context.network.prepare(route);
    } else {
      approach.works = false;
    }
  }
  const double input = known.deployment->request.mean_input(application);
  uncontended_time(context.platform, graph, rerouted, input, &approach.leads);
  return approach;
}

}  // namespace kumosim
