#pragma once

#include <map>
#include <set>

#include "engine/serving/dispatcher.hpp"

namespace kumosim {

/// The data plane as the Cluster sees it: it keeps the clients, dispatcher and replica servers of every deployment
/// that is invoked, and follows what happens to their replicas. For any other deployment it does nothing.
class Serving final : private ServingContext::Owner {
public:
  /// It must not call back at once.
  class Listener {
  public:
    /// A deployment's invocations have all arrived and ended.
    virtual void all_ended(RequestId request) = 0;
    /// A broken replica has no work in progress any more.
    virtual void replica_drained() = 0;

  protected:
    ~Listener() = default;
  };

  explicit Serving(const Ground& ground);
  void attach(Listener& listener, const Ledger& ledger) {
    listener_ = &listener;
    context_.ledger = &ledger;
  }

  /// The deployment must stay where it is. The first start opens its arrivals.
  void start(const Deployment& deployment, std::size_t replica, double loading);
  void move(RequestId request, std::size_t replica, double loading);
  void pause(RequestId request, std::size_t replica, double until);
  void resume(RequestId request, std::size_t replica);
  /// It takes no more invocations until it is moved.
  void close(RequestId request, std::size_t replica);
  /// Its routes from and to the source are gone. Unless it is moved at once, what needs them fails.
  void lose_source(RequestId request, std::size_t replica);
  /// Its invocations in progress go on as leftovers: with what others leave of the room that it had.
  void stop(RequestId request, std::size_t replica);
  /// Call once all its replicas have stopped for good.
  void end(RequestId request);

  /// Call when parts have failed. Kills the attempts that have work or data on them.
  void interrupt();
  /// Call when parts have recovered.
  void wake();

  [[nodiscard]] bool is_busy(RequestId request, std::size_t replica) const;
  [[nodiscard]] bool has_unfinished(RequestId request) const;
  /// Whether invocations or clients can do nothing until a part recovers.
  [[nodiscard]] bool awaits_repair() const;
  [[nodiscard]] std::size_t completed() const { return context_.completed; }
  /// At the end of the run, reports what has not ended as unfinished. Throws if any invocation is not accounted for.
  void give_up();

private:
  struct Service {
    Service(ServingContext& context, const Deployment& deployment)
        : clients(context, dispatcher, deployment.request), dispatcher(context, clients, deployment) {}

    Clients clients;
    Dispatcher dispatcher;
  };

  [[nodiscard]] Service* find(RequestId request) const {
    return request < services_.size() ? services_[request].get() : nullptr;
  }
  void drained(ReplicaServer& server) override;
  void all_ended(RequestId request) override;
  void awaits_repair(RequestId request) override { awaiting_repair_.insert(request); }
  void free_soon();
  void free_ended();

  ServingContext context_;
  Listener* listener_ = nullptr;
  std::vector<std::unique_ptr<Service>> services_;  // by request; empty until one is invoked
  std::map<const ReplicaServer*, std::unique_ptr<ReplicaServer>> leftovers_;
  std::set<RequestId> awaiting_repair_;
  // These may still be in use further up the stack when they end.
  std::vector<std::unique_ptr<ReplicaServer>> ended_servers_;
  std::vector<RequestId> ended_services_;
  Agenda::Handle freeing_;
};

}  // namespace kumosim
