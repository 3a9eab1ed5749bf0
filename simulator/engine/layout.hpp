#pragma once

#include <list>
#include <memory>

#include "engine/network.hpp"
#include "model/router.hpp"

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
    std::unique_ptr<Gate> gate;
  };
  struct Leg {
    Network::Way* way = nullptr;
    std::unique_ptr<Network::Pipe> pipe;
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
  /// The places that invocations come from, if not from the source, and the ways between them and the tasks.
  std::vector<Place> origins;
  std::unordered_map<std::uint64_t, Network::Way*> origin_ways;
  std::size_t origin_health = 0;
  std::unique_ptr<Placement> placement;  ///< kept only to find those ways
};

/// `before` is the deployment's last layout, or null. Tasks that have not moved stay loaded.
std::shared_ptr<Layout> make_layout(const Platform& platform, const Application& application,
                                    const Deployment& deployment, const Layout* before, Network& network);
void set_origins(const Platform& platform, const InvocationPlan& plan, const Placement& placement, Layout& layout);

}  // namespace kumosim
