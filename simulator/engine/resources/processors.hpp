#pragma once

#include <deque>
#include <memory>

#include "engine/kernel/agenda.hpp"
#include "engine/outcome.hpp"
#include "engine/resources/fair_share.hpp"
#include "model/health.hpp"

namespace kumosim {

/// Runs work on devices, as each is reserved, time-shared or exclusive, and meters their use.
class Processors {
public:
  struct Job {
    DeviceId device;
    double time = 0;  ///< alone on this device
    const Demand* demand = nullptr;
    Call done;
    double started = 0;
    bool out_of_memory = false;
  };

  Processors(const Platform& platform, const Health& health, Agenda& agenda);

  /// The job must stay where it is until it is done.
  void run(Job& job);
  /// Call when parts have failed or recovered.
  void refresh(const Health::Touched& touched);
  void measure(Usage& usage) const;

private:
  /// The integral of a level over time.
  struct Meter {
    double level = 0;
    double since = 0;
    double area = 0;

    [[nodiscard]] double at(double now) const { return area + level * (now - since); }
    void set(double now, double to) { *this = {to, now, at(now)}; }
  };
  /// The state of a device on which jobs affect each other.
  struct Contention {
    Processors* owner = nullptr;
    DeviceId device;
    std::uint64_t version = 0;
    Amount memory_used = 0;
    FairShare<Job> running;
    std::deque<Job*> waiting;

    void ring(std::uint64_t for_version) {
      if (for_version == version) owner->finish(*this);
    }
  };
  struct DeviceState {
    Meter busy;
    double load = 0;
    std::uint32_t jobs = 0;
    NodeId metered_node;
    bool contended = false;
    std::unique_ptr<Contention> contention;
  };
  struct NodeState {
    Meter busy;
    Meter down;
    std::size_t jobs = 0;
  };

  void count(const Job& job, int sign);
  void finish_alone(std::uint64_t job);
  void admit(Contention& device, bool changed);
  void finish(Contention& device);

  const Platform& platform_;
  const Health& health_;
  Agenda& agenda_;
  std::vector<DeviceState> devices_;
  std::vector<Meter> device_down_;
  std::vector<NodeState> nodes_;
};

}  // namespace kumosim
