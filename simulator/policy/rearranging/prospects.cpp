#include "policy/rearranging/prospects.hpp"

#include "policy/search/relaxation.hpp"

namespace kumosim {

Prospects::Prospects(const Planner& planner, const Request& request, double most)
    : planner_(planner), request_(request) {
  if (planner.workload().application_of(request).instance_count() > 1) {
    list_picks(most);
    return;
  }
  const Planner::Offers offers = planner.offers(request);
  list_.reserve(offers.size());
  for (const Planner::Offer& offer : offers) list_.push_back({offer.metrics, offer.binding, {}, {}});
}

void Prospects::list_picks(double most) {
  const Objective& objective = planner_.workload().objectives[request_.objective];
  choices_ =
      std::make_unique<Choices>(planner_, request_, planner_.empty_ledger(), nullptr, objective, Choices::Grain::pools);
  std::vector<Menu> menus = choices_->menus();
  double count = 0;
  for (Menu& menu : menus) {
    drop_options_without_room(menu);
    count += count_picks(menu);
  }
  is_whole_ = count <= most && !choices_->omits_mixes();
  if (count > most) return;
  const auto is_wanted = [&](const Metrics& least) { return request_.accepts(least); };
  for (const Menu& menu : menus) {
    if (count_picks(menu) == 0) continue;
    for (const auto& [least, chosen] : relax(*choices_, menu, true).list(objective, is_wanted))
      list_.push_back({least, {}, pick_from(menu, chosen), {}});
  }
}

const SharedPlacement& Prospects::placement_of(std::size_t prospect) {
  SharedPlacement& known = list_[prospect].if_empty;
  if (known) return known;
  Placement placement;
  placement.site = planner_.platform().devices[list_[prospect].only.device].site;
  // A task without flows can run above a link that is down, where no route leads.
  const std::optional<Router::Reachable> reached = planner_.router().reach(request_.source.site, placement.site);
  const std::vector<Site>& sites = planner_.platform().sites;
  placement.hops = reached ? reached->hops : sites[request_.source.site].depth - sites[placement.site].depth;
  placement.replicas.emplace_back().bindings.push_back(list_[prospect].only);
  planner_.reconnect(request_, planner_.empty_ledger(), placement);
  known = std::make_shared<Placement>(std::move(placement));
  return known;
}

Placement Prospects::outline_of(const Pick& pick) const {
  Placement outline;
  for (std::size_t unit = 0; unit < pick.size(); ++unit) {
    const Task& task = choices_->task_of(unit);
    if (task.first_instance == 0) outline.replicas.emplace_back();
    const Binding binding{planner_.platform().devices_in(pick[unit]->pools[0])[0], pick[unit]->variant};
    outline.replicas.back().bindings.insert(outline.replicas.back().bindings.end(), task.parts, binding);
  }
  return outline;
}

std::size_t Prospects::count_moved(const Prospect& prospect, const Placement& before) const {
  const Platform& platform = planner_.platform();
  const auto moves = [&](const Binding& old, SiteId site, std::uint32_t variant) {
    return old.device.valid() && (platform.devices[old.device].site != site || old.variant != variant);
  };
  if (!choices_)
    return moves(before.replicas[0].bindings[0], platform.devices[prospect.only.device].site, prospect.only.variant);
  std::size_t moved = 0;
  for (std::size_t unit = 0; unit < prospect.pick.size(); ++unit) {
    const TaskOption& option = *prospect.pick[unit];
    if (moves(first_binding(*choices_, before, unit), option.site.site, option.variant))
      moved += choices_->task_of(unit).parts;
  }
  return moved;
}

const Binding& first_binding(const Choices& choices, const Placement& placement, std::size_t unit) {
  return placement.replicas[choices.units()[unit].replica].bindings[choices.task_of(unit).first_instance];
}

}  // namespace kumosim
