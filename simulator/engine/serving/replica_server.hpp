#pragma once

#include <list>
#include <memory>

#include "engine/serving/connections.hpp"
#include "engine/serving/task_server.hpp"

namespace kumosim {

class Dispatcher;

/// Serves invocations on one replica: queues them for its workers, and gives each an Attempt. It lives from the
/// replica's start until the last attempt has left it, which may be after the replica has stopped.
class ReplicaServer {
public:
  ReplicaServer(ServingContext& context, Dispatcher& dispatcher, const Deployment& deployment, std::size_t index,
                double loading);
  ReplicaServer(const ReplicaServer&) = delete;
  ReplicaServer& operator=(const ReplicaServer&) = delete;
  ~ReplicaServer();

  [[nodiscard]] ServingContext& context() const { return *context_; }
  [[nodiscard]] const Application& application() const { return *application_; }
  [[nodiscard]] const TaskGraph& graph() const { return application_->graph; }
  [[nodiscard]] RequestId request() const { return request_; }
  [[nodiscard]] std::uint32_t index() const { return index_; }
  /// Where most of its work is done.
  [[nodiscard]] SiteId site() const { return site_; }
  [[nodiscard]] TierId tier() const { return tier_; }
  /// Not valid if the source is a whole site.
  [[nodiscard]] NodeId source_node() const { return source_node_; }
  [[nodiscard]] TaskServer& task(std::size_t instance) const { return tasks_[instance]; }
  [[nodiscard]] Connections& connections() { return connections_; }
  /// In the order in which they began.
  [[nodiscard]] Line<Attempt>& attempts() { return attempts_; }

  /// Whether it takes new invocations.
  [[nodiscard]] bool is_open() const { return is_open_; }
  [[nodiscard]] bool is_paused() const { return is_paused_; }
  /// Whether it can also begin them now.
  [[nodiscard]] bool is_ready() const {
    return is_open_ && !is_paused_ && !is_before(context_->agenda.now(), ready_at_);
  }
  [[nodiscard]] bool is_busy() const { return busy_ > 0; }
  [[nodiscard]] bool can_begin() const { return busy_ < application_->serving.workers && queued() == 0 && is_ready(); }
  [[nodiscard]] bool has_full_queue() const { return queued() >= application_->serving.queue; }
  /// In progress or queued.
  [[nodiscard]] std::size_t invocations() const { return busy_ + queued(); }

  /// Begins it, or queues it in the order of arrival.
  void submit(const Invocation& invocation);
  /// Follows the deployment's replica to where it is now, with all work in progress, and opens.
  void move(const Deployment& deployment, double loading);
  /// Until resume() or move(). `until` is when that is expected.
  void pause(double until);
  void resume();
  /// Takes no more, and returns those that were queued.
  std::list<Invocation> close();
  /// Its runs and transfers become leftovers.
  void give_up_room();
  void lose_source();

  // The ways in which an attempt ends.
  void complete(Attempt& attempt);
  void fail(Attempt& attempt, Failure failure);
  /// It is to begin again, at no cost to its retries.
  void displace(Attempt& attempt);

  /// Sends the transfers that attempts have put off, once this instant's recoveries and repairs are through.
  void resume_transfers_soon();

  struct Forecast {
    double start;
    double finish;
  };
  [[nodiscard]] Forecast forecast(const Invocation& invocation);
  /// Other tenants' runs on the shared devices that it uses, those on their way included.
  [[nodiscard]] std::size_t runs_of_others() const;

  /// For an invocation that begins.
  void prefetch_next(int depth) const {
    prefetch(&tasks_[0], depth);
    connections_.prefetch_first_route(context_->network, depth);
  }
  /// For one that ends.
  void prefetch_dispatcher(int depth) const;

private:
  /// What waits for a worker. Many replicas never have any.
  struct Queue {
    std::list<Invocation> invocations;
    double expected_time = 0;  // of them all
    Agenda::Handle when_ready;
  };

  [[nodiscard]] std::size_t queued() const { return queue_ ? queue_->invocations.size() : 0; }
  void bind(const Deployment& deployment, double loading);
  void begin(const Invocation& invocation);
  void start_queued();
  void hold_transfers(bool all);
  void resume_transfers();
  Invocation release(Attempt& attempt);
  void carry_on();
  [[nodiscard]] double worker_free_at() const;

  ServingContext* context_;
  Dispatcher* dispatcher_;
  const Application* application_;
  std::unique_ptr<TaskServer[]> tasks_;
  double ready_at_ = 0;
  std::uint32_t busy_ = 0;
  RequestId request_;
  std::uint32_t index_;
  SiteId site_;
  TierId tier_;
  NodeId source_node_;
  bool is_open_ = true;
  bool is_paused_ = false;
  bool is_starting_ = false;
  Line<Attempt> attempts_;
  std::unique_ptr<Queue> queue_;
  Connections connections_;
  double loaded_at_ = 0;
  Agenda::Handle resuming_;
};

}  // namespace kumosim
