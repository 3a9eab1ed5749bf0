#include "policy/queueing/soonest.hpp"

#include "core/instants.hpp"

namespace kumosim {

Soonest::Soonest(const Planner& planner, const Calendar& calendar, const Request& request, double latest,
                 std::size_t tried_at)
    : platform_(planner.platform()),
      calendar_(calendar),
      request_(request),
      application_(planner.workload().application_of(request)),
      latest_(latest),
      tried_at_(application_.is_on_one_node() ? tried_at : 0) {
  Router::Sites sites = planner.sites_for(request);
  const bool lists_source = std::ranges::count(sites, request.source.site, &Router::Reachable::site) > 0;
  if (!lists_source && std::ranges::any_of(application_.graph.tasks, &Task::at_source))
    sites.push_back({request.source.site, 0});
  if (!application_.is_on_one_node() || application_.instance_count() == 1) {
    ways_.push_back(way_anywhere(sites));
    return;
  }
  for (const Router::Reachable& site : sites) {
    for (const NodeId node : platform_.sites[site.site].nodes) {
      if (calendar.has_release(node, tried_at_)) ways_.push_back(way_on(node));
    }
  }
}

/// Of a task's variants, the least that any takes counts.
void Soonest::add_holder(const Task& task, DeviceId device, const Lot* lot, Demanded& demanded) const {
  std::optional<Resources> least;
  for (const Variant& variant : task.variants) {
    const Demand& demand = variant.demands[platform_.devices[device].type];
    if (!demand.runs) continue;
    if (!least) least = demand.claim;
    std::ranges::transform(*least, demand.claim, least->begin(), std::ranges::min);
  }
  if (!least) return;
  const DeviceType& type = platform_.type_of(device);
  const double stay = request_.is_job ? request_.estimate / type.speed : request_.estimate;
  Holder& holder = demanded.holders.emplace_back(Holder{{}, demanded.parts, stay});
  if (lot != nullptr) {
    holder.amounts.push_back({lot->account, 1});
    return;
  }
  for (std::size_t d = 0; d < dimension_count; ++d) {
    const Amount amount = (*least)[d];
    if (amount == 0 || !calendar_.lots().is_booked(device, d)) continue;
    holder.amounts.push_back({ResourceIds::of(device, d), amount});
    holder.most = std::min(holder.most, type.capacity[d] / amount);
  }
}

Soonest::Way Soonest::way_on(NodeId node) const {
  Way way;
  for (const Task& task : application_.graph.tasks) {
    if (task.parts == 0) continue;
    Demanded& demanded = way.emplace_back(Demanded{static_cast<Amount>(task.parts), {}});
    for (const DeviceId device : platform_.nodes[node].devices) add_holder(task, device, nullptr, demanded);
  }
  return way;
}

Soonest::Way Soonest::way_anywhere(const Router::Sites& sites) const {
  Way way;
  const auto add_pool = [&](const Task& task, PoolId pool, Demanded& demanded) {
    if (const Lot* lot = calendar_.lots().lot_of(pool)) {
      if (lot->pools[0] == pool) add_holder(task, platform_.devices_in(pool)[0], lot, demanded);
      return;
    }
    for (const DeviceId device : platform_.devices_in(pool)) {
      if (calendar_.has_release(platform_.devices[device].node, tried_at_)) add_holder(task, device, nullptr, demanded);
    }
  };
  for (const Task& task : application_.graph.tasks) {
    if (task.parts == 0) continue;
    Demanded& demanded =
        way.emplace_back(Demanded{static_cast<Amount>(task.parts * application_.serving.replicas), {}});
    demanded.holders.reserve(std::min<std::size_t>(platform_.devices.size(), 1024));
    for (const Router::Reachable& site : sites) {
      for (const PoolId pool : platform_.sites[site.site].pools) add_pool(task, pool, demanded);
    }
  }
  return way;
}

/// Large counts of parts are tried only at steps of a quarter, and the rest of a step is taken to fit too.
double Soonest::for_task(const Demanded& demanded, double time, double latest) {
  Amount all = 0;
  for (const Holder& holder : demanded.holders) all += holder.most;
  if (all < demanded.parts) return latest;
  chances_.clear();
  for (const Holder& holder : demanded.holders) {
    Amount counted = 0;
    double start = time;
    for (Amount count = std::max<Amount>(1, demanded.parts - (all - holder.most)); count <= holder.most;
         count = counted + 1) {
      Claims several;
      if (count > 1) several = holder.amounts;
      for (Claim& claim : several) claim.amount *= count;
      start = calendar_.earliest(count > 1 ? several : holder.amounts, {start, holder.stay, infinity, latest});
      if (!is_before(start, latest)) break;
      const Amount reached = std::min(holder.most, count + count / 4);
      chances_.emplace_back(start, reached - counted);
      counted = reached;
    }
  }
  std::ranges::sort(chances_);
  Amount room = 0;
  for (const auto& [start, more] : chances_) {
    room += more;
    if (room >= demanded.parts) return start;
  }
  return latest;
}

double Soonest::for_way(const Way& way, double time, double latest) {
  for (double before = -1; before != time && time < latest;) {
    before = time;
    for (const Demanded& demanded : way) time = time < latest ? for_task(demanded, time, latest) : latest;
  }
  return time;
}

double Soonest::from(double time) {
  double first = latest_;
  for (const Way& way : ways_) {
    if (time < first) first = for_way(way, time, first);
  }
  return first;
}

}  // namespace kumosim
