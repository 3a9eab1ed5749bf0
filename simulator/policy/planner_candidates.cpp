#include <algorithm>
#include <utility>

#include "policy/planner.hpp"

namespace kumosim {

/// Lists the choices of sites and variants for one request. Mappings are never listed: there are too many.
class Planner::Search {
public:
  Search(const Planner& planner, const Request& request, const Ledger& ledger, std::vector<Obstacle>* obstacles,
         const Vacancy* vacancy)
      : planner_(planner),
        platform_(planner.platform_),
        request_(request),
        application_(planner.workload_.application_of(request)),
        ledger_(ledger),
        obstacles_(obstacles),
        vacancy_(vacancy) {}

  std::vector<Placement> run() {
    if (!request_.pin.site.valid()) {
      sites_ = planner_.router_.sites_in_reach(request_.source.site);
    } else if (const auto pinned = planner_.router_.reach(request_.source.site, request_.pin.site)) {
      sites_.push_back(*pinned);
    } else {
      note({Obstacle::Kind::no_route, request_.pin.site, {}});
    }
    found_.reserve(std::min<std::size_t>(sites_.size(), 4));
    for (const Router::Reachable& site : sites_)
      application_.instance_count() == 1 ? try_pools(site) : try_variants(site);
    return std::move(found_);
  }

private:
  void note(const Obstacle& obstacle) {
    if (obstacles_ != nullptr) obstacles_->push_back(obstacle);
  }

  [[nodiscard]] bool allows(const Task& task, std::size_t replica, SiteId site) const {
    if (task.at_source) return site == request_.source.site;
    if (task.sites) return task.sites->contains(site);
    return application_.serving.replica_sites.empty() || application_.serving.replica_sites[replica].contains(site);
  }

  [[nodiscard]] bool runs(const Variant& variant, PoolId pool) const {
    return variant.demands[platform_.devices[platform_.devices_in(pool)[0]].type].runs;
  }

  void attempt(Placement& placement, const Eligible& eligible) {
    std::optional<Obstacle> obstacle = planner_.complete(request_, ledger_, eligible, vacancy_, placement);
    const auto over_limit = [&](const Metrics& metrics) -> std::optional<Obstacle> {
      if (!at_most(metrics.price, request_.max_price))
        return Obstacle{Obstacle::Kind::price_limit, placement.site, {}, metrics.price};
      if (!request_.accepts(metrics))
        return Obstacle{Obstacle::Kind::response_time_limit, placement.site, {}, metrics.response_time};
      return {};
    };
    if (!obstacle) obstacle = over_limit(placement.metrics);
    if (!obstacle) return;
    if (obstacles_ != nullptr && obstacle->kind >= Obstacle::Kind::device_full) {
      // A full site that would break the limits anyway is not the reason.
      for (Replica& replica : placement.replicas) {
        for (Binding& binding : replica.bindings) binding.device = {};
      }
      const std::optional<Obstacle> if_empty =
          planner_.complete(request_, planner_.empty_, eligible, vacancy_, placement);
      if (const auto limit = if_empty ? std::nullopt : over_limit(placement.metrics)) obstacle = limit;
    }
    note(*obstacle);
    found_.pop_back();
  }

  Placement& open_placement(const Router::Reachable& site) {
    Placement& placement = found_.emplace_back();
    placement.site = site.site;
    placement.hops = site.hops;
    return placement;
  }

  void try_pools(const Router::Reachable& site) {
    const Task& task = application_.task_of(0);
    if (!allows(task, 0, site.site)) return;
    for (std::uint32_t variant = 0; variant < task.variants.size(); ++variant) {
      const auto try_on = [&](Mapping::Devices devices) {
        Placement& placement = open_placement(site);
        placement.replicas.emplace_back().bindings.push_back({{}, variant});
        attempt(placement, {devices});
      };
      for (const PoolId pool : platform_.sites[site.site].pools) {
        if (!runs(task.variants[variant], pool)) continue;
        const Mapping::Devices devices = platform_.devices_in(pool);
        if (planner_.is_poolable(request_, pool)) {
          try_on(devices);
          continue;
        }
        const NodeId node = task.at_source && request_.source.node.valid() ? request_.source.node : request_.pin.node;
        for (std::size_t i = 0; i < devices.size(); ++i) {
          if (!node.valid() || platform_.devices[devices[i]].node == node) try_on(devices.subspan(i, 1));
        }
      }
    }
  }

  /// Every combination of variants if they are few; otherwise all tasks' first variants, all their second, and so on.
  void try_variants(const Router::Reachable& site) {
    constexpr std::size_t most_combinations = 16;
    std::size_t combinations = 1;
    std::size_t longest = 1;
    for (const Task& task : application_.graph.tasks) {
      combinations = std::min(combinations * task.variants.size(), most_combinations + 1);
      longest = std::max(longest, task.variants.size());
    }
    const bool all = combinations <= most_combinations;
    SmallVector<std::uint32_t, 8> variants(application_.graph.tasks.size());
    for (std::size_t number = 0; number < (all ? combinations : longest); ++number) {
      for (std::size_t task = 0, rest = number; task < variants.size(); ++task) {
        const std::size_t count = application_.graph.tasks[task].variants.size();
        variants[task] = static_cast<std::uint32_t>(all ? rest % count : std::min(number, count - 1));
        rest /= count;
      }
      try_around(site, variants);
    }
  }

  /// The site nearest to `main` at which a task and those placed with it have the hardware that they need.
  [[nodiscard]] SiteId site_for(std::size_t leader, std::size_t replica, const SmallVector<std::uint32_t, 8>& variants,
                                SiteId main) const {
    const auto suits = [&](SiteId site) {
      for (std::size_t id = 0; id < application_.graph.tasks.size(); ++id) {
        const Task& task = application_.graph.tasks[id];
        if ((id != leader && task.leader != leader) || task.parts == 0) continue;
        if (std::ranges::none_of(platform_.sites[site].pools,
                                 [&](PoolId pool) { return runs(task.variants[variants[id]], pool); }))
          return false;
      }
      return allows(application_.graph.tasks[leader], replica, site);
    };
    if (suits(main)) return main;
    if (application_.graph.tasks[leader].at_source)
      return suits(request_.source.site) ? request_.source.site : SiteId();
    SiteId nearest;
    std::uint32_t least = UINT32_MAX;
    for (const Router::Reachable& other : sites_) {
      const std::uint32_t hops =
          suits(other.site) ? planner_.router_.reach(main, other.site).value_or(Router::Reachable{{}, UINT32_MAX}).hops
                            : UINT32_MAX;
      if (hops < least) nearest = other.site;
      least = std::min(least, hops);
    }
    return nearest;
  }

  void try_around(const Router::Reachable& main, const SmallVector<std::uint32_t, 8>& variants) {
    SmallVector<Replica, 1> replicas;
    Eligible eligible;
    std::vector<std::size_t> choice;
    for (std::size_t replica = 0; replica < application_.serving.replicas; ++replica) {
      if (vacancy_ != nullptr && replica != vacancy_->replica) continue;
      Replica& opened = replicas.emplace_back();
      TaskId last;
      Mapping::Devices devices;
      for (const Instance& instance : application_.graph.instances) {
        if (last != instance.task) {
          last = instance.task;
          const TaskId leader = instance.leader.valid() ? application_.graph.tasks[last].leader : last;
          const SiteId site = site_for(leader, replica, variants, main.site);
          if (!site.valid()) return;
          devices = application_.graph.tasks[leader].at_source && request_.source.node.valid()
                        ? source_devices()
                        : platform_.devices_in(site);
          choice.insert(choice.end(), {site, variants[last]});
        }
        opened.bindings.push_back({{}, variants[last]});
        eligible.push_back(devices);
      }
    }
    const auto at_main = [&](Mapping::Devices devices) { return platform_.devices[devices[0]].site == main.site; };
    if (std::ranges::none_of(eligible, at_main) || std::ranges::count(tried_, choice) > 0) return;
    tried_.push_back(std::move(choice));
    Placement& placement = open_placement(main);
    placement.replicas = std::move(replicas);
    attempt(placement, eligible);
  }

  Mapping::Devices source_devices() {
    if (source_devices_.empty())
      std::ranges::copy(platform_.nodes[request_.source.node].devices, std::back_inserter(source_devices_));
    return source_devices_.empty() ? platform_.devices_in(request_.source.site) : source_devices_;
  }

  const Planner& planner_;
  const Platform& platform_;
  const Request& request_;
  const Application& application_;
  const Ledger& ledger_;
  std::vector<Obstacle>* obstacles_;
  const Vacancy* vacancy_;
  Router::Sites sites_;
  std::vector<DeviceId> source_devices_;
  std::vector<std::vector<std::size_t>> tried_;
  std::vector<Placement> found_;
};

std::vector<Placement> Planner::candidates(const Request& request, const Ledger& ledger,
                                           std::vector<Obstacle>* obstacles, const Vacancy* vacancy) const {
  return Search(*this, request, ledger, obstacles, vacancy).run();
}

}  // namespace kumosim
