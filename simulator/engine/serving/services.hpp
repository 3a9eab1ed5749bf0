#pragma once

#include "engine/serving/execution.hpp"
#include "policy/scenario.hpp"

namespace kumosim {

class Services;

/// The data plane's side of one deployment.
struct Service {
  enum class State : std::uint8_t { serving, paused, down, stopped };
  struct Replica {
    std::size_t busy = 0;
    double backlog_end = 0;  ///< when a worker is expected to be free
    std::list<Ticket> queue;
  };

  Services* owner = nullptr;
  const InvocationPlan* plan = nullptr;
  std::shared_ptr<Layout> layout;
  RequestId request;
  ApplicationId declared;
  State state = State::serving;
  bool arrivals_open = true;
  bool holds_run = true;
  bool until_done = false;
  Random gaps;
  Random draws;
  std::size_t planned = 0;  ///< arrivals that have been put on the agenda
  std::size_t arrived = 0;
  std::size_t unfinished = 0;
  double opens_at = 0;
  double closes_at = infinity;
  double input = -1;
  double max_response_time = infinity;
  SmallVector<Replica, 1> replicas;
  std::unique_ptr<TimeStream> trace;
  std::size_t pauses = 0;
  double loaded_at = 0;
  std::size_t idle_clients = 0;  ///< of a closed loop, waiting for a repair

  void arrive(std::uint64_t input_bits);
  void resume(std::uint64_t pause);
};

/// Makes deployments' invocations arrive, dispatches them to replicas, and queues them for workers.
class Services final : private Execution::Client {
public:
  /// `done` hears of a deployment that was to leave when its invocations have ended.
  Services(const Scenario& scenario, const Execution::Context& context, std::function<void(RequestId)> done);

  /// Starts a deployment's invocations, or gives it a new placement. It serves from `ready_at`.
  void deploy(const Deployment& deployment, double ready_at);
  /// Invocations wait until the next deploy().
  void pause(RequestId request);
  /// Invocations fail until the next deploy(). Clients of a closed loop come back only then.
  void take_down(RequestId request);
  /// No more arrive. Those in progress finish, and those that wait fail.
  void stop(RequestId request);
  /// Invocations in progress on a failed device, or in the replicas that `hit` names, are retried or fail.
  void interrupt(const std::function<bool(RequestId, std::size_t replica)>& hit);
  /// Lets clients of closed loops try again that were turned away by a failure.
  void wake_clients();
  [[nodiscard]] bool has_idle_clients() const { return !idle_.empty(); }
  [[nodiscard]] std::size_t completed() const { return completed_; }
  [[nodiscard]] std::size_t retries() const { return retries_; }

private:
  friend struct Service;

  Service* find(RequestId request) const { return request < services_.size() ? services_[request].get() : nullptr; }
  void open(Service& service, const Deployment& deployment);
  void plan_arrival(Service& service);
  void arrive(Service& service, double input);
  void submit(Ticket& ticket);
  std::uint32_t dispatch(Service& service, const Ticket& ticket);
  void start_waiting(Service& service);
  std::vector<Ticket> take_waiting(Service& service);
  void ended(const Ticket& ticket, const Layout& layout, Failure failure) override;
  void conclude(const Ticket& ticket, const Layout& layout, Failure failure);
  void close_arrivals(Service& service);
  void park_client(Service& service);
  void wake_clients(Service& service);
  void check_done(Service& service);

  const Scenario& scenario_;
  Execution::Context context_;
  Agenda& agenda_;
  Execution execution_;
  std::function<void(RequestId)> done_;
  std::vector<std::unique_ptr<Service>> services_;
  std::set<RequestId> idle_;
  std::size_t completed_ = 0;
  std::size_t in_flight_ = 0;
  std::size_t retries_ = 0;
};

}  // namespace kumosim
