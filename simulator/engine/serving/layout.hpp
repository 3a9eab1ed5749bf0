#pragma once

#include <list>
#include <memory>

#include "engine/serving/origins.hpp"

namespace kumosim {

struct Run;

/// A placement made ready to carry invocations. It outlives a move for as long as invocations are still in it.
struct Layout {
  /// Holds invocations back at a task that limits concurrency or makes batches.
  struct Gate {
    std::list<std::pair<Run*, double>> waiting;  ///< with the time of joining
    std::size_t running = 0;
    bool alarm_set = false;
    bool ringing = false;
  };
  struct Step {
    DeviceId device;
    bool loaded = true;
    const Variant* variant = nullptr;
    const Demand* demand = nullptr;
    double speed = 1;
    double ready_at = 0;
    std::shared_ptr<Gate> gate;
  };
  struct Leg {
    Network::Way* way = nullptr;
    std::shared_ptr<Network::Pipe> pipe;
  };
  struct Replica {
    double predicted = 0;
    SiteId site;
    TierId tier;
  };

  const Application* application = nullptr;
  SmallVector<Replica, 1> replicas;
  SmallVector<Step, 1> steps;
  SmallVector<Leg, 1> legs;
  bool has_joins = false;
  std::unique_ptr<Origins> origins;  ///< null if all invocations come from the source
};

/// `before` is the deployment's last layout, or null. Tasks and flows that have not moved keep their state.
std::shared_ptr<Layout> make_layout(const Platform& platform, const Application& application,
                                    const Deployment& deployment, const Layout* before, Network& network);

}  // namespace kumosim
