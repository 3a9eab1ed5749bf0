#pragma once

#include <list>
#include <map>

#include "engine/control/changes.hpp"
#include "engine/control/room.hpp"
#include "engine/serving/serving.hpp"

namespace kumosim {

/// The deployments and the ledger. Only apply() changes either, and it has the data plane, the observer and its
/// listeners follow. It carries out what it is told; deciding is for the parts above it.
class Cluster final : private Serving::Listener {
public:
  /// A listener takes note and puts its answer on the agenda; it never applies a change from within these.
  class Listener {
  public:
    virtual void changed(const Deployment& /*deployment*/) {}
    virtual void broke(const change::Break& /*change*/) {}
    /// Or anything else has happened after which what did not fit may fit.
    virtual void room_freed() {}
    /// Room is taken (+1) or given back (-1).
    virtual void holding_changed(const Holding& /*holding*/, int /*sign*/) {}
    virtual void source_moved() {}
    virtual void requeued(RequestId /*request*/) {}
    virtual void rejected() {}
    virtual void left() {}
    virtual void parts_failed() {}
    /// A deployment's invocations have all arrived and ended.
    virtual void all_ended(RequestId /*request*/) {}
    virtual void replica_drained() {}

  protected:
    ~Listener() = default;
  };

  Cluster(const Ground& ground, Serving& serving);
  void add_listener(Listener& listener) { listeners_.push_back(&listener); }

  [[nodiscard]] const Deployment& operator[](RequestId id) const { return deployments_[id]; }
  [[nodiscard]] ClusterView view(bool may_move = false) const {
    return {planner_, room_.ledger(), load_, deployments_, running_, agenda_.now(), random_, may_move};
  }
  /// The same as if these claims were given back. It is valid until the next such view, or the next change.
  [[nodiscard]] ClusterView view_without(const Claims& claims) { return view().with(room_.without(claims)); }
  [[nodiscard]] const Ledger& ledger() const { return room_.ledger(); }
  [[nodiscard]] bool is_really_free(const Claim& claim) const { return room_.is_really_free(claim); }
  /// What a replica of a deployment would reserve there.
  [[nodiscard]] Claims claims_of(RequestId id, const Replica& replica) const;
  /// What it reserves now.
  [[nodiscard]] Claims claims_of(RequestId id, std::size_t replica) const;
  [[nodiscard]] const Claims& claims_of(change::HoldId hold) const;

  void apply(const change::Amend& amend);
  void apply(change::Start start);
  void apply(change::Move move);
  void apply(const change::Recentre& recentre);
  void apply(const change::Stop& stop);
  void apply(const change::Evict& evict);
  void apply(const change::Pause& pause);
  void apply(const change::Resume& resume);
  void apply(const change::SetMoving& set);
  void apply(const change::Break& broken);
  void apply(const change::Reassess& again);
  void apply(const change::EndLoad& end);
  void apply(const change::MoveSource& move);
  void apply(const change::Leave& leave);
  void apply(const change::Requeue& requeue);
  change::HoldId apply(change::Promise promise);
  change::HoldId apply(change::Hold hold);
  void apply(const change::Release& release);
  void apply(change::PartsFailed failed);
  void apply(change::PartsRecovered recovered);

  /// When the run is over.
  std::vector<Deployment> take_deployments() { return std::move(deployments_); }

private:
  using State = ReplicaStatus::State;
  struct Held {
    RequestId request;
    Claims claims;
    bool is_promise;
    double until = infinity;
  };

  template <class Edit>
  void edit(RequestId id, Edit change);
  void set_state(RequestId id, std::size_t replica, State state);
  void reassess(Deployment& deployment) const;
  [[nodiscard]] Claims claims_of_all(const Deployment& deployment) const;
  void derive_status(Deployment& deployment) const;
  void book(const Deployment& deployment, const Claims& before);
  void stop_all(RequestId id, Status status);
  change::HoldId add_hold(Held held);
  void tell_of_hold(change::HoldId id, const Held& held, int sign);
  template <auto Event, class... Details>
  void tell(const Details&... details) {
    for (Listener* listener : listeners_) (listener->*Event)(details...);
  }

  void all_ended(RequestId request) override { tell<&Listener::all_ended>(request); }
  void replica_drained() override { tell<&Listener::replica_drained>(); }

  const Scenario& scenario_;
  const Planner& planner_;
  const Agenda& agenda_;
  const LoadView& load_;
  Observer& observer_;
  Serving& serving_;
  Random random_;
  Room room_;
  std::vector<Deployment> deployments_;
  std::list<RequestId> running_;
  std::vector<std::list<RequestId>::iterator> places_in_running_;
  std::map<change::HoldId, Held> holds_;
  std::size_t holds_made_ = 0;
  std::vector<Listener*> listeners_;
};

}  // namespace kumosim
