#include <algorithm>
#include <utility>

#include "model/step_times.hpp"
#include "policy/planner.hpp"

namespace kumosim {

/// Tries a request of one task on each pool of each site. A pool whose devices differ by their links is tried device by
/// device.
class Planner::PoolScan {
public:
  PoolScan(const Planner& planner, const Request& request, const Ledger& ledger, const Vacancy* vacancy)
      : planner_(planner),
        platform_(planner.platform_),
        request_(request),
        application_(planner.workload_.application_of(request)),
        task_(application_.task_of(0)),
        ledger_(ledger),
        vacancy_(vacancy),
        joins_pools_(planner.policies_.mapping[application_.family]->compares_groups()) {}

  /// Even for a mapping policy that compares groups of nodes.
  PoolScan& pool_by_pool() {
    joins_pools_ = false;
    return *this;
  }

  std::vector<Placement> all(std::vector<Obstacle>* obstacles) {
    obstacles_ = obstacles;
    const Router::Sites sites = planner_.sites_for(request_);
    found_.reserve(sites.size());
    for (const Router::Reachable& site : sites) try_site(site);
    return std::move(found_);
  }

  std::optional<Placement> best(const Objective& objective, std::uint32_t most_hops) {
    objective_ = &objective;
    found_.reserve(2);
    for (const Router::Reachable& site : planner_.sites_for(request_)) {
      if (site.hops <= most_hops) try_site(site);
    }
    return found_.empty() ? std::nullopt : std::optional(std::move(found_[0]));
  }

private:
  using Pools = SmallVector<PoolId, 4>;

  /// Without `pools`, on one device.
  void attempt(const Router::Reachable& site, std::uint32_t variant, Mapping::Devices devices,
               std::span<const PoolId> pools = {}) {
    const bool has_whole_site = pools.size() < 2 && devices.size() == platform_.sites[site.site].devices.count;
    const Eligibility eligible{{devices, pools, has_whole_site, !pools.empty()}};
    Placement& placement = found_.emplace_back();
    placement.site = site.site;
    placement.hops = site.hops;
    Binding& binding = placement.replicas.emplace_back().bindings.emplace_back(Binding{{}, variant});
    std::optional<Obstacle> obstacle = planner_.complete(request_, ledger_, eligible, vacancy_, placement);
    if (!obstacle) obstacle = broken_limit(request_, placement);
    if (!obstacle) return keep_the_better();
    if (obstacles_ != nullptr && obstacle->kind >= Obstacle::Kind::device_full) {
      // A full site that would break the limits anyway is not the reason.
      binding.device = {};
      const bool fits_if_empty = !planner_.complete(request_, planner_.empty_, eligible, vacancy_, placement);
      if (const auto limit = fits_if_empty ? broken_limit(request_, placement) : std::nullopt) obstacle = limit;
    }
    if (obstacles_ != nullptr) obstacles_->push_back(*obstacle);
    found_.pop_back();
  }

  void keep_the_better() {
    if (objective_ == nullptr || found_.size() < 2) return;
    if (objective_->prefers(found_[1].metrics, found_[0].metrics)) found_[0] = std::move(found_[1]);
    found_.pop_back();
  }

  /// Goes by the device and the latency alone.
  [[nodiscard]] bool may_be_best(const Router::Reachable& site, const Binding& binding) const {
    if (objective_ == nullptr) return true;
    const TaskGraph& graph = application_.graph;
    const double input = request_.mean_input(application_);
    const double trips =
        graph.is_gang ? 0 : (graph.source_outputs > 0 ? 1 : 0) + (graph.instances[0].outputs > 0 ? 1 : 0);
    const Metrics least{(task_.spare ? 0 : mean_task_time(platform_, task_, binding, input)) + trips * site.latency,
                        platform_.type_of(binding.device).price * demand_of(platform_, task_, binding).fraction,
                        objective_->weights.energy > 0 ? energy_of(platform_, task_, binding, input) : 0};
    return request_.accepts(least) && (found_.empty() || objective_->prefers(least, found_[0].metrics));
  }

  /// Whether the task would get the same on any device of either.
  [[nodiscard]] bool are_alike(PoolId one, PoolId other, std::uint32_t variant) const {
    const auto traits = [&](PoolId pool) {
      const Binding binding{platform_.devices_in(pool)[0], variant};
      const DeviceType& type = platform_.type_of(binding.device);
      const bool weighs_energy = planner_.workload_.objectives[request_.objective].weights.energy > 0;
      const double input = request_.mean_input(application_);
      return std::tuple(mean_task_time(platform_, task_, binding, input), type.slowdown,
                        type.price * demand_of(platform_, task_, binding).fraction,
                        weighs_energy ? energy_of(platform_, task_, binding, input) : 0);
    };
    return traits(one) == traits(other);
  }

  /// Returns false if the pool must be tried on its own.
  bool gather(PoolId pool, std::uint32_t variant, std::vector<Pools>& classes) const {
    const bool has_links = platform_.pools[pool].wired && !application_.graph.flows.empty();
    if (!joins_pools_ || has_links || platform_.type_of(platform_.devices_in(pool)[0]).sharing != Sharing::reserved)
      return false;
    const auto like =
        std::ranges::find_if(classes, [&](const Pools& pools) { return are_alike(pools[0], pool, variant); });
    (like == classes.end() ? classes.emplace_back() : *like).push_back(pool);
    return true;
  }

  void try_site(const Router::Reachable& site) {
    if (!application_.allows(task_, 0, request_.source.site, site.site)) return;
    for (std::uint32_t variant = 0; variant < task_.variants.size(); ++variant) {
      std::vector<Pools> classes;
      for (const PoolId pool : platform_.sites[site.site].pools) {
        const Mapping::Devices devices = platform_.devices_in(pool);
        const Binding first{devices[0], variant};
        if (!demand_of(platform_, task_, first).runs || !may_be_best(site, first)) continue;
        if (planner_.is_poolable(request_, pool)) {
          if (!gather(pool, variant, classes)) attempt(site, variant, devices, {&pool, 1});
          continue;
        }
        const NodeId node = task_.at_source && request_.source.node.valid() ? request_.source.node : request_.pin.node;
        for (std::size_t i = 0; i < devices.size(); ++i) {
          if (!node.valid() || platform_.devices[devices[i]].node == node)
            attempt(site, variant, devices.subspan(i, 1));
        }
      }
      for (const Pools& pools : classes)
        attempt(site, variant, pools.size() == 1 ? platform_.devices_in(pools[0]) : platform_.devices_in(site.site),
                span_of(pools));
    }
  }

  const Planner& planner_;
  const Platform& platform_;
  const Request& request_;
  const Application& application_;
  const Task& task_;
  const Ledger& ledger_;
  const Vacancy* vacancy_;
  bool joins_pools_;
  std::vector<Obstacle>* obstacles_ = nullptr;
  const Objective* objective_ = nullptr;  // if only the best is kept
  std::vector<Placement> found_;
};

std::vector<Placement> Planner::scan_pools(const Request& request, const Ledger& ledger, const Vacancy* vacancy,
                                           std::vector<Obstacle>* obstacles) const {
  return PoolScan(*this, request, ledger, vacancy).all(obstacles);
}

Planner::Offers Planner::find_offers(const Request& request) const {
  Offers found;
  for (const Placement& candidate : PoolScan(*this, request, empty_, nullptr).pool_by_pool().all(nullptr))
    found.push_back({candidate.metrics, candidate.replicas[0].bindings[0]});
  return found;
}

std::optional<Placement> Planner::best_pool(const Request& request, const Ledger& ledger, const Vacancy* vacancy,
                                            const Objective& objective, std::uint32_t most_hops) const {
  return PoolScan(*this, request, ledger, vacancy).best(objective, most_hops);
}

}  // namespace kumosim
