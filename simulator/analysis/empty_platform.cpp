#include "analysis/empty_platform.hpp"

namespace kumosim {
namespace {

/// Returns the request's best placement. If it has none, notes the sites that turn it away for lack of slots.
std::optional<Placement> place_or_note(const Request& request, const ClusterView& view, std::set<SiteId>& sites) {
  Decision decision = place_at_best(request, view);
  if (decision.placement) return std::move(decision.placement);
  for (const Obstacle& obstacle : view.planner.hindrances(request, view.ledger).obstacles) {
    if (obstacle.kind == Obstacle::Kind::slots_full) sites.insert(obstacle.site);
  }
  return {};
}

/// Places every request in turn, and each kind of request alone, since it may come when the others have left.
std::set<SiteId> sites_short_of_slots(const Scenario& scenario) {
  const EmptyPlatform empty(scenario);
  Ledger ledger = empty.planner().empty_ledger();
  std::set<SiteId> sites;
  std::set<RequestShape> tried_alone;
  for (const Request& request : scenario.workload.requests) {
    const Application& application = scenario.workload.application_of(request);
    if (application.instance_count() > 1 && tried_alone.insert(request.shape()).second)
      place_or_note(request, empty.view(empty.planner().empty_ledger()), sites);
    if (!ledger.may_fit(application.least_claim)) continue;
    if (const auto placement = place_or_note(request, empty.view(ledger), sites)) ledger.reserve(placement->claims);
  }
  return sites;
}

}  // namespace

EmptyPlatform::Offers EmptyPlatform::find_offers(Request request) const {
  request.max_price = infinity;
  request.max_response_time = infinity;
  Offers offers;
  for (const Placement& candidate : planner_.candidates(request, planner_.empty_ledger()))
    offers.push_back(candidate.metrics);
  return offers;
}

EmptyPlatform::Offers EmptyPlatform::offers_for(const Request& request) {
  // At one site there is little to find, and many such requests differ.
  if (request.pin.site.valid() && planner_.platform().sites[request.pin.site].devices.count <= 8)
    return find_offers(request);
  // Sites that only pass data to one parent, for nothing and at once, all offer the same.
  const Platform& platform = planner_.platform();
  const Site& site = platform.sites[request.source.site];
  const auto is_free = [](const LinkType& link) { return link.rate() == infinity && link.latency == 0; };
  const bool passes_on = site.nodes.count == 0 && site.parent.valid() && platform.spec->links.empty() &&
                         is_free(*platform.links[site.uplink].type);
  const auto [entry, is_new] =
      offers_.try_emplace({request.application, passes_on ? platform.sites.size() + site.parent : request.source.site,
                           request.source.node, request.pin.site, request.pin.node, request.known_input()});
  if (is_new) entry->second = find_offers(request);
  return entry->second;
}

Planner::Alone EmptyPlatform::best(const Request& request) {
  const bool has_few_choices = planner_.workload().application_of(request).instance_count() == 1 &&
                               (request.pin.site.valid() || !planner_.router().reaches_anywhere());
  if (!has_few_choices) return planner_.alone(request);
  const Objective& objective = planner_.workload().objectives[request.objective];
  std::optional<Metrics> best;
  for (const Metrics& offer : offers_for(request)) {
    if (request.accepts(offer) && (!best || objective.prefers(offer, *best))) best = offer;
  }
  return {best};
}

void choose_slot_counts(Scenario& scenario) {
  std::vector<Fabric*> open;
  for (Fabric& fabric : scenario.platform.fabrics) {
    if (fabric.type->stdm && fabric.type->stdm->slots == 0) open.push_back(&fabric);
  }
  for (Fabric* fabric : open) fabric->slots = 1;
  for (bool raised = !open.empty(); raised;) {
    scenario.policies.memory = Planner::new_memory();
    const std::set<SiteId> short_of_slots = sites_short_of_slots(scenario);
    raised = false;
    for (Fabric* fabric : open) {
      if (!short_of_slots.contains(fabric->site) || fabric->slots == fabric->type->stdm.value().max_slots) continue;
      ++fabric->slots;
      raised = true;
    }
  }
}

}  // namespace kumosim
