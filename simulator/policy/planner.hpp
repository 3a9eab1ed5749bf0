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
    device_full,
    link_full,
    slots_full
  };

  Kind kind = Kind::no_device;
  SiteId site;
  ChannelId channel;       ///< that is full
  double value = 0;        ///< the response time or price that passed its limit
  bool is_certain = true;  ///< false if a search for room was cut short
};

/// Turns requests into placements: it chooses sites and variants, has the mapping policy pick devices, finds routes
/// and circuits, and predicts the result.
class Planner {
public:
  struct Policies {
    Reach reach = Reach::automatic;
    std::vector<MappingPolicy*> mapping;  ///< by declared application
    RoutingPolicy* routing = nullptr;
  };

  Planner(const Platform& platform, const Workload& workload, const Health& health, Policies policies);

  [[nodiscard]] const Platform& platform() const { return platform_; }
  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const Health& health() const { return health_; }
  [[nodiscard]] const Router& router() const { return router_; }
  [[nodiscard]] const Ledger& empty_ledger() const { return empty_; }

  /// A placement that fits the ledger and the request's limits for each site and choice of variants, nearest first.
  /// What stood in the way of the others is added to `obstacles`, if given. For a vacancy each has only that replica.
  std::vector<Placement> candidates(const Request& request, const Ledger& ledger,
                                    std::vector<Obstacle>* obstacles = nullptr, const Vacancy* vacancy = nullptr) const;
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
  /// Whether those of its tasks that must be at the request's source are.
  [[nodiscard]] bool is_at_source(const Request& request, const Replica& replica) const;
  /// Whether it runs on one device, for which any other of its pool would do as well.
  [[nodiscard]] bool is_poolable(const Request& request, PoolId pool) const;

private:
  class Search;
  using Eligible = SmallVector<Mapping::Devices, 8>;

  /// Whether a failed link keeps a working device of the pool from being reached.
  [[nodiscard]] bool is_cut_off(PoolId pool) const;
  bool avoid_links(const Obstacle& obstacle, const Ledger& ledger, const Eligible& eligible, const Placement& placement,
                   std::set<LinkId>& avoided) const;
  std::optional<Obstacle> map_and_connect(const Request& request, const Ledger& ledger, const Eligible& eligible,
                                          const Vacancy* vacancy, Avoided& avoided, Placement& placement) const;
  [[nodiscard]] std::optional<std::set<DeviceId>> off_island(const Placement& placement, std::size_t rank) const;
  std::optional<Obstacle> complete(const Request& request, const Ledger& ledger, const Eligible& eligible,
                                   const Vacancy* vacancy, Placement& placement) const;
  std::optional<Obstacle> connect(const Request& request, const Ledger& ledger, Placement& placement) const;
  bool open_for_mending(const Request& request, const Ledger& ledger, bool with_spares, Replica& replica,
                        Eligible& eligible) const;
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
