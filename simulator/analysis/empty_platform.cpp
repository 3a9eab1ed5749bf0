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
