#pragma once

#include <optional>
#include <vector>

#include "model/assessment.hpp"
#include "model/router.hpp"
#include "policy/mapping.hpp"
#include "policy/routing.hpp"
#include "policy/wiring.hpp"

namespace kumosim {

/// Why a request cannot run somewhere.
struct Obstacle {
  /// In the order in which they make the better explanation: a full device says more than a missing one.
  enum class Kind : std::uint8_t {
    no_device,
    no_route,
    response_time_limit,
    price_limit,
    overloaded,
    device_full,
    link_full,
    slots_full
  };

  Kind kind = Kind::no_device;
  SiteId site;
  ChannelId channel;          ///< that is full
  double value = 0;           ///< the response time or price that passed its limit, or the load
  TaskId task{};              ///< that found no device
  std::uint32_t variant = 0;  ///< of that task
  bool is_certain = true;     ///< false if a search for room was cut short
};

/// The limit of its request that a placement does not keep, if any.
std::optional<Obstacle> broken_limit(const Request& request, const Placement& placement);

/// What a search for a placement is to look for, if not just the request's own best.
struct Wishes {
  const Objective* objective = nullptr;
  std::span<const std::uint32_t> most_hops{};  ///< from the source, for each instance of each replica; empty for any
  bool takes_any = false;                      ///< that is not overloaded
  const Placement* kept = nullptr;             ///< its tasks keep their devices if that loses nothing
  double effort = 1;
};

/// What it found.
struct Best {
  std::optional<Placement> placement;
  bool is_cut_short = false;  ///< so that there may be a better one, or one after all
};

/// Turns requests into placements: it chooses sites, variants and classes of devices, has the mapping policy pick among
/// like devices, finds routes and circuits, and predicts the result.
class Planner {
public:
  struct Memory;
  /// Planners that share one must have the same platform, workload and policies.
  static std::shared_ptr<Memory> new_memory();

  struct Policies {
    Reach reach = Reach::automatic;
    std::vector<MappingPolicy*> mapping;  ///< by declared application
    RoutingPolicy* routing = nullptr;
    std::shared_ptr<Memory> memory;
  };
  struct Alone {
    std::optional<Metrics> metrics;
    bool is_cut_short = false;
  };
  struct Offer {
    Metrics metrics;
    Binding binding;
  };
  using Offers = SmallVector<Offer, 3>;
  struct Hindrances {
    bool fits = false;
    bool is_cut_short = false;
    std::vector<Obstacle> obstacles;  ///< one for each site, or one for all if its tasks may be split
  };

  Planner(const Platform& platform, const Workload& workload, const Health& health, Policies policies);

  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const Health& health() const { return health_; }
  [[nodiscard]] const Router& router() const { return router_; }
  [[nodiscard]] const Ledger& empty_ledger() const { return empty_; }

  /// The placement that the request prefers of all that fit the ledger and its limits. For a vacancy it has only that
  /// replica.
  [[nodiscard]] Best best(const Request& request, const Ledger& ledger, const Vacancy* vacancy = nullptr,
                          const Wishes& wishes = {}) const;
  /// What that gives on an empty platform. Nothing may have failed.
  [[nodiscard]] Alone alone(const Request& request) const;
  /// Placements that fit the ledger and the limits, nearest first: those with all tasks at one site, or only a site's
  /// best if it has many, and the best of all.
  [[nodiscard]] std::vector<Placement> candidates(const Request& request, const Ledger& ledger,
                                                  const Vacancy* vacancy = nullptr) const;
  /// The candidates that a request of one task would have on an empty platform, in short.
  [[nodiscard]] Offers offers(const Request& request) const;
  /// What stands in the way, if nothing fits.
  [[nodiscard]] Hindrances hindrances(const Request& request, const Ledger& ledger) const;
  /// Those at which it may run, nearest first.
  [[nodiscard]] Router::Sites sites_for(const Request& request) const;
  /// Gives the instances that have no device one of their eligible ones, and connects them. Limits are not applied.
  std::optional<Obstacle> complete(const Request& request, const Ledger& ledger, const Eligibility& eligible,
                                   const Vacancy* vacancy, Placement& placement) const;
  /// Keeps what still works of a placement, moves the rest to its spares or to other devices of the same sites,
  /// and routes anew. The ledger must not hold the placement. Limits are not applied.
  /// `with_spares` also asks for a device for each spare that has been used up.
  [[nodiscard]] std::optional<Placement> mend(const Request& request, const Placement& broken, const Ledger& ledger,
                                              bool with_spares, const Vacancy* vacancy) const;
  /// Routes a placement anew on the devices that it has. False if no route works, or the result does not fit.
  bool reconnect(const Request& request, const Ledger& ledger, Placement& placement) const {
    return !connect(request, ledger, placement);
  }
  /// Fills in the claims and metrics of a placement whose replicas are set. `held` is what the ledger has of it
  /// already.
  void assess(const Request& request, const Ledger& ledger, Placement& placement, const Claims& held = {}) const {
    Assessment(platform_, workload_, request).fill_in(placement, ledger, held);
  }
  /// Appends the route that a request's shared flow takes between two places, over open channels if it can. Returns
  /// false if none works.
  bool shared_route(RequestId request, const Place& from, const Place& to, Route& route,
                    const IsOpen& is_open = {}) const;
  /// The same for a connection of a placement, with all channels open.
  bool shared_route(RequestId request, const Ends& ends, const Placement& placement, Route& route) const;
  /// Gives a connection the shortest route without these channels. Returns false if none has room even when empty.
  bool go_round(RequestId request, const Ends& ends, std::span<const ChannelId> closed, Route& route) const;
  /// Whether those of its tasks that must be at the request's source are.
  [[nodiscard]] bool is_at_source(const Request& request, const Replica& replica) const;
  /// Whether any device of the pool would do for a task of the request as well as any other, load aside.
  [[nodiscard]] bool is_poolable(const Request& request, PoolId pool) const;

private:
  class PoolScan;
  struct Remembered;
  struct Recalled;

  std::vector<Placement> scan_pools(const Request& request, const Ledger& ledger, const Vacancy* vacancy,
                                    std::vector<Obstacle>* obstacles) const;
  [[nodiscard]] std::optional<Placement> best_pool(const Request& request, const Ledger& ledger, const Vacancy* vacancy,
                                                   const Objective& objective, std::uint32_t most_hops) const;
  [[nodiscard]] Recalled recall(const Request& request) const;
  [[nodiscard]] const Remembered& remember(const Request& request) const;
  [[nodiscard]] bool has_few_sites(const Request& request) const {
    return request.pin.site.valid() || !router_.reaches_anywhere();
  }
  [[nodiscard]] Offers find_offers(const Request& request) const;
  /// For one task: its best at the site that it would take on an empty platform, if that is still as good.
  [[nodiscard]] std::optional<Placement> as_if_alone(const Request& request, const Ledger& ledger) const;
  /// Whether a failed link keeps a working device of the pool from being reached.
  [[nodiscard]] bool is_cut_off(PoolId pool) const;
  bool avoid_links(const Obstacle& obstacle, const Ledger& ledger, const Eligibility& eligible,
                   const Placement& placement, std::set<LinkId>& avoided) const;
  std::optional<Obstacle> map_and_connect(const Request& request, const Ledger& ledger, const Eligibility& eligible,
                                          const Vacancy* vacancy, Avoided& avoided, Placement& placement) const;
  [[nodiscard]] std::optional<std::set<DeviceId>> off_island(const Placement& placement, std::size_t rank) const;
  std::optional<Obstacle> connect(const Request& request, const Ledger& ledger, Placement& placement) const;
  bool open_for_mending(const Request& request, const Ledger& ledger, bool with_spares, Replica& replica,
                        Eligibility& eligible) const;
  bool add_routes(const Request& request, const Placement& placement, Replica& replica, Wiring& wiring) const;
  bool add_circuits(const Request& request, const Ledger& ledger, Placement& placement) const;
  [[nodiscard]] bool is_at_source(const Request& request, DeviceId device) const;

  const Platform& platform_;
  const Workload& workload_;
  const Health& health_;
  Policies policies_;
  Router router_;
  Ledger empty_;
  mutable Mapping::Scratch scratch_;
};

}  // namespace kumosim
