#include <algorithm>

#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// A replica stops working if and only if it has a reason to, and availability follows from when any serves.
class ReplicaCheck final : public Check {
public:
  explicit ReplicaCheck(const Evidence& evidence) : Check(evidence), histories_(evidence.deployments.size()) {}

  void deployment_changing(double now, const Deployment& deployment) override {
    before_ = deployment.replicas;
    add_time(histories_[deployment.request.id], now);
  }

  void deployment_changed(double /*now*/, const Deployment& deployment) override {
    for (std::size_t replica = 0; replica < std::min(before_.size(), deployment.replicas.size()); ++replica) {
      const ReplicaStatus& status = deployment.replicas[replica];
      if (!before_[replica].is_working() || status.is_working() || status.state == State::evicted) continue;
      evidence_.require(may_stop(deployment, replica), Law::failures_harm_only_users,
                        "replica {} of request {} stops, though it has all that it needs", replica,
                        std::size_t{deployment.request.id});
    }
    History& history = histories_[deployment.request.id];
    history.is_placed = !deployment.has_left();
    history.serves_from = infinity;
    for (const ReplicaStatus& status : deployment.replicas) {
      if (status.state == State::running) history.serves_from = std::min(history.serves_from, status.reloaded_at);
    }
    touched_.push_back(deployment.request.id);
  }

  void health_changed(double /*now*/, const Part& /*part*/, bool failed) override { has_new_failure_ |= failed; }

  void instant_ended(double /*next*/) override {
    for (const RequestId id : touched_) check_parts(*evidence_.deployments[id]);
    touched_.clear();
    if (!has_new_failure_) return;
    has_new_failure_ = false;
    for (const Deployment* deployment : evidence_.deployments) {
      if (deployment != nullptr) check_parts(*deployment);
    }
  }

  void conclude(const Report& report) override {
    for (History& history : histories_) add_time(history, report.outcome.window_end);
    if (placed_time_ <= 1e3 * evidence_.time_slack()) return;
    evidence_.require_same("availability", report.summary["availability"], served_time_ / placed_time_, Law::one_window,
                           evidence_.time_slack() / placed_time_);
  }

private:
  using State = ReplicaStatus::State;
  struct History {
    double since = 0;
    double serves_from = infinity;
    bool is_placed = false;
  };

  void add_time(History& history, double now) {
    const SimulationSettings& settings = evidence_.scenario.settings;
    const double from = std::max(history.since, settings.warm_up);
    const double to = std::min(now, settings.duration);
    history.since = now;
    if (!history.is_placed) return;
    placed_time_ += std::max(0.0, to - from);
    served_time_ += std::max(0.0, to - std::max(from, history.serves_from));
  }

  /// Invocations from elsewhere than the source need none of the replica's shared routes to it.
  [[nodiscard]] bool has_lost_a_part(const Deployment& deployment, std::size_t index) const {
    if (evidence_.failed.empty()) return false;
    const Workload& workload = evidence_.scenario.workload;
    const TaskGraph& graph = workload.application_of(deployment.request).graph;
    const Replica& replica = deployment.placement.replicas[index];
    for (const Binding& binding : replica.bindings) {
      if (binding.device.valid() && evidence_.is_down(binding.device)) return true;
    }
    for (std::size_t number = 0; number < replica.routes.size(); ++number) {
      const Connection& connection = graph.connections[number];
      const bool is_to_source = connection.has_source() && graph.flows[connection.flow].bandwidth == 0;
      if (is_to_source && workload.invocations_of(deployment.request).has_origins()) continue;
      if (evidence_.is_down(replica.routes[number])) return true;
      const Place& source = deployment.request.source;
      if (connection.has_source() && source.node.valid() && evidence_.is_down(source)) return true;
    }
    return std::ranges::any_of(replica.circuits, [&](const HeldCircuit& circuit) {
      const IdRange<LinkId> cables = platform_.fabrics[circuit.fabric].cables;
      return std::ranges::any_of(circuit.arcs,
                                 [&](std::uint32_t arc) { return evidence_.is_down(cables.at(arc / 2)); });
    });
  }

  [[nodiscard]] bool may_stop(const Deployment& deployment, std::size_t replica) const {
    const Workload& workload = evidence_.scenario.workload;
    const bool is_fallback = deployment.request.application != workload.requests[deployment.request.id].application;
    const bool has_new_source = std::ranges::any_of(workload.source_moves, [&](const SourceMove& move) {
      return move.to == deployment.request.source && std::abs(move.time - evidence_.now) <= evidence_.time_slack();
    });
    const auto must_be_at_source = [](const Task& task) { return task.at_source; };
    const bool may_be_stranded =
        !workload.source_moves.empty() &&
        std::ranges::any_of(workload.application_of(deployment.request).graph.tasks, must_be_at_source);
    const bool may_be_interrupted =
        deployment.request.is_job || evidence_.scenario.policies.preemption != Preempt::none;
    return deployment.has_left() || (may_be_interrupted && deployment.status == Status::waiting) || is_fallback ||
           has_new_source || may_be_stranded || has_lost_a_part(deployment, replica);
  }

  void check_parts(const Deployment& deployment) const {
    for (std::size_t replica = 0; replica < deployment.replicas.size(); ++replica) {
      evidence_.require(!deployment.replicas[replica].is_working() || !has_lost_a_part(deployment, replica),
                        Law::failures_harm_only_users, "replica {} of request {} works on a part that is down", replica,
                        std::size_t{deployment.request.id});
    }
  }

  std::vector<History> histories_;
  SmallVector<ReplicaStatus, 1> before_;
  std::vector<RequestId> touched_;
  double placed_time_ = 0;
  double served_time_ = 0;
  bool has_new_failure_ = false;
};

}  // namespace

std::unique_ptr<Check> check_replicas(const Evidence& evidence) { return std::make_unique<ReplicaCheck>(evidence); }

}  // namespace kumosim::audit
