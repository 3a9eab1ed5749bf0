#include "policy/rearrangement.hpp"

#include <algorithm>
#include <bit>

#include "model/assessment.hpp"

namespace kumosim {
namespace {

/// The same devices, reached over other choices among parallel links.
std::vector<Placement> over_twins(const Planner& planner, const Request& request, const Placement& placement) {
  constexpr std::size_t most = 64;
  const Platform& platform = planner.platform();
  const TaskGraph& graph = planner.workload().application_of(request).graph;
  std::vector<Placement> found;
  const auto vary = [&](std::size_t replica, std::size_t connection, std::size_t hop, SiteId sender) {
    const ChannelId own = placement.replicas[replica].routes[connection][hop];
    const LinkId link = Platform::link_of(own);
    if (!platform.links[link].twin.valid()) return;
    if (found.empty()) found.push_back(placement);
    const std::size_t known = found.size();
    for (const ChannelId twin : platform.twins_from(sender, link)) {
      if (twin == own || !planner.health().up(Platform::link_of(twin))) continue;
      for (std::size_t i = 0; i < known && found.size() < most; ++i) {
        Placement other = found[i];
        other.replicas[replica].routes[connection][hop] = twin;
        found.push_back(std::move(other));
      }
    }
  };
  for (std::size_t replica = 0; replica < placement.replicas.size(); ++replica) {
    const auto& routes = placement.replicas[replica].routes;
    for (std::size_t connection = 0; connection < routes.size(); ++connection) {
      SiteId sender = ends_of(platform, graph, placement.replicas[replica], connection, request.source).from.site;
      for (std::size_t hop = 0; hop < routes[connection].size(); ++hop) {
        const LinkId link = Platform::link_of(routes[connection][hop]);
        if (platform.links[link].role > Link::Role::site_link) continue;
        vary(replica, connection, hop, sender);
        sender = platform.other_end(link, sender);
      }
    }
  }
  if (!found.empty()) found.erase(found.begin());
  return found;
}

}  // namespace

std::uint32_t Rearrangement::pool_index(PoolId pool) {
  const auto [found, is_new] = pools_.try_emplace(pool, static_cast<std::uint32_t>(problem_.pools.size()));
  if (!is_new) return found->second;
  problem_.pools.push_back(
      {static_cast<std::uint32_t>(problem_.capacity.size()), cluster_.platform().pools[pool].count});
  for (const DeviceId device : cluster_.platform().devices_in(pool)) {
    const bool up = cluster_.planner.health().up(device);
    for (const Amount free : cluster_.ledger.free(device))
      problem_.capacity.push_back(up ? std::max<Amount>(free, 0) : 0);
  }
  return found->second;
}

std::uint32_t Rearrangement::bin_of(DeviceId device) const {
  const std::span<const DeviceId> devices = cluster_.platform().devices_in(cluster_.platform().devices[device].pool);
  return static_cast<std::uint32_t>(std::lower_bound(devices.begin(), devices.end(), device) - devices.begin());
}

std::uint32_t Rearrangement::row_of(ResourceId resource, std::size_t bit) {
  if (const DeviceId device = cluster_.platform().resources.device(resource); device.valid()) {
    const std::uint32_t pool = pool_index(cluster_.platform().devices[device].pool);
    return static_cast<std::uint32_t>(problem_.pools[pool].row(bin_of(device), ResourceIds::dimension(resource)));
  }
  const auto [found, is_new] =
      rows_.try_emplace(resource * 64 + bit, static_cast<std::uint32_t>(problem_.capacity.size()));
  const Amount free = cluster_.ledger.free(resource);
  if (is_new)
    problem_.capacity.push_back(cluster_.ledger.is_slot_word(resource) ? free >> bit & 1 : std::max<Amount>(free, 0));
  return found->second;
}

Assignment::Option Rearrangement::option_for(const Request& request, const Placement& placement, double cost) {
  Assignment::Option option;
  option.cost = cost;
  const PoolId pool = cluster_.platform().devices[placement.first_device()].pool;
  if (cluster_.planner.is_poolable(request, pool)) option.pieces.push_back({pool_index(pool), {}});
  for (const Claim& claim : placement.claims) {
    if (ResourceIds::is_gauge(claim.resource)) continue;
    if (!option.pieces.empty() && cluster_.platform().resources.device(claim.resource).valid()) {
      option.pieces[0].size[ResourceIds::dimension(claim.resource)] = claim.amount;
    } else if (!cluster_.ledger.is_slot_word(claim.resource)) {
      option.uses.push_back({row_of(claim.resource, 0), claim.amount});
    } else {
      for (auto bits = static_cast<std::uint64_t>(claim.amount); bits != 0; bits &= bits - 1) {
        option.uses.push_back({row_of(claim.resource, static_cast<std::size_t>(std::countr_zero(bits))), 1});
      }
    }
  }
  return option;
}

std::vector<Placement> Rearrangement::alternatives(const Request& request, const Placement* current) {
  const Planner& planner = cluster_.planner;
  if (cluster_.workload().application_of(request).instance_count() == 1 || current == nullptr)
    return planner.candidates(request, planner.empty_ledger());
  if (!what_if_) what_if_ = cluster_.ledger;
  what_if_->release(current->claims);
  std::vector<Placement> found = planner.candidates(request, *what_if_);
  what_if_->reserve(current->claims);
  // A site that is full now may have room once others have left it.
  for (Placement& placement : planner.candidates(request, planner.empty_ledger())) {
    const auto like = [&](const Placement& other) { return !placement.is_move_from(other, cluster_.platform()); };
    const auto has_circuits = [](const Replica& replica) { return !replica.circuits.empty(); };
    if (std::ranges::none_of(placement.replicas, has_circuits) && std::ranges::none_of(found, like))
      found.push_back(std::move(placement));
  }
  return found;
}

/// A candidate takes one of parallel links, so the others are offered too.
void Rearrangement::add_twins(const Request& request, std::vector<Placement>& placements) const {
  const Application& application = cluster_.workload().application_of(request);
  if (!application.graph.reserves_bandwidth || cluster_.platform().spec->links.empty()) return;
  const std::size_t count = placements.size();
  for (std::size_t first = 0; first < count; ++first) {
    for (Placement& other : over_twins(cluster_.planner, request, placements[first])) {
      cluster_.planner.assess(request, cluster_.planner.empty_ledger(), other);
      if (request.accepts(other.metrics)) placements.push_back(std::move(other));
    }
  }
}

void Rearrangement::add(const Request& request, const Placement* current, double staying, const Cost& cost) {
  Assignment::Item& item = problem_.items.emplace_back();
  std::vector<Placement> placements = alternatives(request, current);
  add_twins(request, placements);
  item.options.reserve(placements.size() + 1);
  item.options.push_back(current != nullptr ? option_for(request, *current, staying)
                                            : Assignment::Option{staying, {}, {}});
  Assignment::Option& now = item.options[0];
  for (const Assignment::Use& use : now.uses) problem_.capacity[use.row] += use.amount;
  if (!now.pieces.empty()) {
    now.pieces[0].home = bin_of(current->first_device());
    for (std::size_t d = 0; d < dimension_count; ++d)
      problem_.capacity[problem_.pools[now.pieces[0].pool].row(now.pieces[0].home, d)] += now.pieces[0].size[d];
  }
  std::erase_if(placements, [&](const Placement& placement) {
    const double value = cost(placement);
    if (value == infinity) return true;
    Assignment::Option option = option_for(request, placement, value);
    const bool same = !option.pieces.empty() && !now.pieces.empty() && option.pieces[0].pool == now.pieces[0].pool;
    if (same) option.pieces[0].home = now.pieces[0].home;
    if (current != nullptr && (same || option.pieces.size() + now.pieces.size() == 0) && option.uses == now.uses &&
        !placement.is_move_from(*current, cluster_.platform()))
      return true;
    item.options.push_back(std::move(option));
    return false;
  });
  placements.shrink_to_fit();
  members_.push_back({&request, current, std::move(placements)});
}

void Rearrangement::add_running(RequestId id, const Cost& cost) {
  add(cluster_.deployments[id].request, &cluster_.deployments[id].placement, 0, cost);
}

void Rearrangement::add_newcomer(const Request& request, double staying_out, const Cost& cost) {
  add(request, nullptr, staying_out, cost);
}

Rearrangement::Result Rearrangement::solve(double effort) const {
  const Assignment::Solution solution = problem_.solve(effort);
  const Platform& platform = cluster_.platform();
  Result result{{}, solution.cost, solution.gap};
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const auto& [option, bins] = solution.choices[i];
    const std::uint32_t bin = bins.empty() ? Assignment::none : bins[0];
    if (option == 0 && (bins.empty() || bin == problem_.items[i].options[0].pieces[0].home)) continue;
    const Member& member = members_[i];
    Placement placement = option == 0 ? *member.current : member.placements[option - 1];
    if (bin != Assignment::none) {
      DeviceId& device = placement.replicas[0].bindings[0].device;
      const PoolId pool = platform.devices[device].pool;
      device = platform.devices_in(pool)[bin];
      if (platform.pools[pool].wired &&
          !cluster_.planner.reconnect(*member.request, cluster_.planner.empty_ledger(), placement))
        return {{}, 0, infinity};
      cluster_.planner.assess(*member.request, cluster_.planner.empty_ledger(), placement);
    }
    result.moves.push_back({member.request->id, std::move(placement)});
  }
  return result;
}

}  // namespace kumosim
