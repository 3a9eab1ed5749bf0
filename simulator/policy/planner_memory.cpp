#include "policy/planner_memory.hpp"

#include <algorithm>

#include "policy/search/search.hpp"

namespace kumosim {
namespace {

/// A job's metrics, from those of one second of it.
Metrics stretched(Metrics metrics, double seconds) {
  metrics.response_time *= seconds;
  metrics.energy *= seconds;
  return metrics;
}

}  // namespace

std::shared_ptr<Planner::Memory> Planner::new_memory() { return std::make_shared<Memory>(); }

Planner::Recalled Planner::recall(const Request& request) const {
  const Metrics& weights = workload_.objectives[request.objective].weights;
  const bool weighs_price_against_length = weights.price > 0 && weights.response_time + weights.energy > 0;
  const bool is_scalable = request.is_job && request.max_response_time == infinity && !weighs_price_against_length;
  const Remembered& entry = remember(is_scalable ? request.per_second() : request);
  Recalled recalled{entry.metrics, entry.site, entry.pick, entry.is_cut_short};
  if (is_scalable && entry.metrics) recalled.metrics = stretched(*entry.metrics, request.run_time());
  return recalled;
}

const Planner::Remembered& Planner::remember(const Request& request) const {
  constexpr std::size_t most_remembered = 1'000'000;
  Memory& memory = *policies_.memory;
  const Memory::Key key{request.shape(), request.objective, &workload_.invocations_of(request)};
  if (const auto known = memory.entries.find(key); known != memory.entries.end()) return known->second;
  if (memory.size > most_remembered) {
    memory.entries.clear();
    memory.size = 0;
  }
  const Objective& objective = workload_.objectives[request.objective];
  Remembered entry;
  Best best;
  if (workload_.application_of(request).instance_count() == 1) {
    best.placement = best_pool(request, empty_, nullptr, objective, UINT32_MAX);
  } else {
    const Choices choices(*this, request, empty_, nullptr, objective);
    Search search(choices, objective);
    search.look_at_all();
    best = search.result();
    for (const TaskOption* option : search.pick()) entry.pick.push_back(*option);
  }
  if (best.placement) {
    entry.metrics = best.placement->metrics;
    entry.site = best.placement->site;
  }
  entry.is_cut_short = best.is_cut_short;
  memory.size += 1 + entry.pick.size();
  return memory.entries.emplace(key, std::move(entry)).first->second;
}

Planner::Offers Planner::offers(const Request& request) const {
  // At one site there is little to find, and many such requests differ.
  const bool is_quickly_found = request.pin.site.valid() && platform_.sites[request.pin.site].devices.count <= 8;
  if (is_quickly_found || !has_few_sites(request) || !health_.all_up()) return find_offers(request);
  // Sites that only pass data to one parent, for nothing and at once, all offer the same.
  const Site& site = platform_.sites[request.source.site];
  const auto is_free = [](const LinkType& link) { return link.rate() == infinity && link.latency == 0; };
  const bool passes_on = site.nodes.count == 0 && site.parent.valid() && platform_.spec->links.empty() &&
                         is_free(*platform_.links[site.uplink].type);
  const auto [entry, is_new] = policies_.memory->offers.try_emplace(
      {request.application, passes_on ? platform_.sites.size() + site.parent : request.source.site, request.source.node,
       request.pin.site, request.pin.node, request.is_job ? 1 : request.known_input(), request.is_done,
       &workload_.invocations_of(request)});
  if (is_new) {
    Request unlimited_request = request;
    unlimited_request.max_price = infinity;
    unlimited_request.max_response_time = infinity;
    entry->second = find_offers(unlimited_request.per_second());
  }
  Offers accepted;
  for (Offer offer : entry->second) {
    if (request.is_job) offer.metrics = stretched(offer.metrics, request.run_time());
    if (request.accepts(offer.metrics)) accepted.push_back(offer);
  }
  return accepted;
}

Planner::Alone Planner::alone(const Request& request) const {
  if (workload_.application_of(request).instance_count() > 1 || !has_few_sites(request)) {
    const Recalled entry = recall(request);
    return {entry.metrics, entry.is_cut_short};
  }
  const Objective& objective = workload_.objectives[request.objective];
  std::optional<Metrics> best;
  for (const Offer& offer : offers(request)) {
    if (!best || objective.prefers(offer.metrics, *best)) best = offer.metrics;
  }
  return {best};
}

}  // namespace kumosim
