#pragma once

#include <memory>
#include <vector>

#include "engine/serving/clients.hpp"
#include "engine/serving/replica_server.hpp"

namespace kumosim {

/// Sends each of a deployment's invocations to a replica, and sees it through retries until it has ended once.
/// An invocation is always with the dispatcher or with one replica server.
class Dispatcher {
public:
  Dispatcher(ServingContext& context, Clients& clients, const Deployment& deployment);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  ~Dispatcher();

  /// Null if the replica has stopped.
  [[nodiscard]] ReplicaServer* server(std::size_t replica) const {
    return replica < servers_.size() ? servers_[replica].get() : nullptr;
  }
  /// As it runs now, perhaps as its fallback.
  [[nodiscard]] const Application& application() const { return *application_; }
  void start(std::size_t replica, double loading);
  void move(std::size_t replica, double loading);
  /// The replica takes no more invocations, and those in its queue go elsewhere.
  void close(std::size_t replica);
  /// Closes the replica, and hands its server over with whatever is still in progress there.
  std::unique_ptr<ReplicaServer> remove(std::size_t replica);
  /// The deployment has left: what is not in progress fails.
  void end();
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  /// Tries again, in this instant, for what waits for a repair.
  void wake();
  [[nodiscard]] bool awaits_repair() const;

  void submit(Invocation& invocation);
  /// For one that has lost its place at a replica; `was_killed` if a failure cut its work short.
  void take_back(const Invocation& invocation, const ReplicaServer& server, bool was_killed);
  /// `server` is null if no replica had it.
  void conclude(const Invocation& invocation, ReplicaServer* server, Failure failure);
  void close_all();
  /// Reports those that it holds as unfinished.
  void give_up();
  /// For an invocation that arrives.
  void prefetch_next(int depth) const {
    if (servers_.size() == 1) prefetch(servers_[0].get(), depth);
  }
  /// For one that ends.
  void prefetch_clients() const { prefetch(&clients_, 0); }

private:
  using Servers = SmallVector<ReplicaServer*, 8>;
  /// Where an invocation was, for its record.
  struct Whereabouts {
    SiteId site;
    TierId tier;
    std::uint32_t replica = 0;
  };
  struct Held {
    Invocation invocation;
    Whereabouts last;
    std::size_t retries_allowed;  // by the application that it was in, which may not be the one that takes it next
    bool was_killed;
  };
  /// What waits to start again. Most deployments never have any.
  struct Holding {
    std::vector<Held> held;
    Agenda::Handle retrying;
  };
  /// Where invocations come from, if not from the source.
  struct Origins {
    std::vector<Place> places;
    bool are_stale = true;
  };
  class Choice;

  void follow(const ReplicaServer& server);
  void refresh_origins();
  [[nodiscard]] bool has_origins() const { return origins_ && !origins_->places.empty(); }
  [[nodiscard]] bool holds_any() const { return holding_ && !holding_->held.empty(); }
  Holding& holding();
  std::vector<Held> take_held();
  [[nodiscard]] Servers usable_servers(Invocation& invocation) const;
  [[nodiscard]] Servers servers_for(const Place* origin) const;
  [[nodiscard]] bool has_open_server() const;
  ReplicaServer* choose(Invocation& invocation);
  void turn_away(Invocation& invocation);
  void hold(const Held& held);
  void retry_held();
  void retry(Held& held);
  void report(const Invocation& invocation, Whereabouts where, const Prediction& predicted, Failure failure);

  ServingContext& context_;
  Clients& clients_;
  SmallVector<std::unique_ptr<ReplicaServer>, 1> servers_;
  std::unique_ptr<Origins> origins_;
  double max_response_time_;
  const Application* application_ = nullptr;
  RequestId request_;
  ApplicationId declared_;
  const Deployment& deployment_;
  Whereabouts latest_;  // of the replica that was last started or moved
  bool has_ended_ = false;
  std::unique_ptr<Holding> holding_;
};

}  // namespace kumosim
