#pragma once

#include "engine/resources/device_model.hpp"
#include "engine/resources/network_model.hpp"
#include "engine/serving/attempt.hpp"
#include "engine/window.hpp"
#include "policy/scenario.hpp"

namespace kumosim {

class ReplicaServer;

/// What both planes run on.
struct Ground {
  const Scenario& scenario;
  const Health& health;
  const Planner& planner;
  const Window& window;
  Agenda& agenda;
  DeviceModel& devices;
  NetworkModel& network;
  const LoadView& load;
  Observer& observer;
};

/// What all the serving parts of a run share.
struct ServingContext : Ground {
  /// Hears of what may need a part to be freed, or the control plane to be told.
  class Owner {
  public:
    /// A replica that takes no new invocations has none in progress any more.
    virtual void drained(ReplicaServer& server) = 0;
    /// A deployment's invocations have all arrived and ended.
    virtual void all_ended(RequestId request) = 0;
    /// Some of a deployment's invocations or clients can do nothing until a part recovers.
    virtual void awaits_repair(RequestId request) = 0;

  protected:
    ~Owner() = default;
  };

  const Platform& platform;
  Owner& owner;
  Observer::Wishes wishes;
  ObjectPool<Attempt> attempts;
  ObjectPool<Job> jobs;
  std::size_t unfinished = 0;  ///< invocations that have arrived and not ended
  std::size_t completed = 0;
  const Ledger* ledger = nullptr;
};

}  // namespace kumosim
