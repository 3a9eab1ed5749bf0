#include "policy/rearranging/room_model.hpp"

#include <algorithm>
#include <bit>

namespace kumosim {
namespace {

/// What is added to the capacity of a channel that is not heeded.
constexpr Amount plenty = INT64_MAX / 4;

}  // namespace

bool RoomModel::is_pooled(const Request& request, Way::Kind kind, DeviceId device) const {
  return kind == Way::Kind::any_devices || cluster_.planner.is_poolable(request, platform_.devices[device].pool);
}

/// Whether a way needs what its placement claims of a resource that is not a device's.
bool RoomModel::needs(Way::Kind kind, ResourceId resource) const {
  if (kind == Way::Kind::real) return true;
  const ChannelId channel = platform_.resources.channel(resource);
  if (channel.valid() && cluster_.planner.router().may_go_round(channel)) return false;
  return kind == Way::Kind::any_paths ||
         (channel.valid() && platform_.links[Platform::link_of(channel)].role <= Link::Role::site_link);
}

std::uint32_t RoomModel::bin_of(DeviceId device) const {
  const std::span<const DeviceId> devices = platform_.devices_in(platform_.devices[device].pool);
  return static_cast<std::uint32_t>(std::lower_bound(devices.begin(), devices.end(), device) - devices.begin());
}

std::uint32_t RoomModel::pool_index(PoolId pool) {
  const auto [found, is_new] = pools_.try_emplace(pool, static_cast<std::uint32_t>(problem_.pools.size()));
  if (!is_new) return found->second;
  problem_.pools.push_back({static_cast<std::uint32_t>(problem_.capacity.size()), platform_.pools[pool].count});
  for (const DeviceId device : platform_.devices_in(pool)) {
    const bool up = cluster_.planner.health().up(device);
    for (const Amount free : cluster_.ledger.free(device))
      problem_.capacity.push_back(up ? std::max<Amount>(free, 0) : 0);
  }
  return found->second;
}

std::uint32_t RoomModel::row_of(ResourceId resource, std::size_t bit) {
  if (const DeviceId device = platform_.resources.device(resource); device.valid()) {
    const std::uint32_t pool = pool_index(platform_.devices[device].pool);
    return static_cast<std::uint32_t>(problem_.pools[pool].row(bin_of(device), ResourceIds::dimension(resource)));
  }
  const auto row = static_cast<std::uint32_t>(problem_.capacity.size());
  const auto [found, is_new] = rows_.try_emplace(resource * 64 + bit, row);
  if (!is_new) return found->second;
  const Amount free = cluster_.ledger.free(resource);
  problem_.capacity.push_back(cluster_.ledger.is_slot_word(resource) ? free >> bit & 1 : std::max<Amount>(free, 0));
  const ChannelId channel = platform_.resources.channel(resource);
  if (tight_ != nullptr && channel.valid() && cluster_.planner.router().may_go_round(channel) &&
      !tight_->contains(channel)) {
    problem_.capacity.back() += plenty;
    unheeded_.emplace(row, channel);
  }
  return row;
}

void RoomModel::add_pieces(const Member& member, Way::Kind kind, const Placement& placement,
                           Assignment::Option& option) {
  const TaskGraph& graph = cluster_.workload().application_of(*member.request).graph;
  for (std::size_t replica = 0; replica < placement.replicas.size(); ++replica) {
    for (std::size_t instance = 0; instance < graph.instances.size(); ++instance) {
      const Binding& binding = placement.replicas[replica].bindings[instance];
      if (!binding.device.valid() || !is_pooled(*member.request, kind, binding.device)) continue;
      const PoolId pool = platform_.devices[binding.device].pool;
      Assignment::Piece piece{pool_index(pool), demand_of(platform_, graph.task_of(instance), binding).claim};
      const DeviceId old =
          member.current != nullptr ? member.current->replicas[replica].bindings[instance].device : DeviceId();
      if (old.valid() && platform_.devices[old].pool == pool) piece.home = bin_of(old);
      option.pieces.push_back(piece);
    }
  }
}

Assignment::Option RoomModel::option_for(const Member& member, Way::Kind kind, const Placement& placement,
                                         double cost) {
  Assignment::Option option;
  option.cost = cost;
  add_pieces(member, kind, placement, option);
  for (const Claim& claim : placement.claims) {
    if (ResourceIds::is_gauge(claim.resource)) continue;
    const DeviceId device = platform_.resources.device(claim.resource);
    if (device.valid() ? is_pooled(*member.request, kind, device) : !needs(kind, claim.resource)) continue;
    if (!cluster_.ledger.is_slot_word(claim.resource)) {
      option.uses.push_back({row_of(claim.resource, 0), claim.amount});
      continue;
    }
    for (auto bits = static_cast<std::uint64_t>(claim.amount); bits != 0; bits &= bits - 1)
      option.uses.push_back({row_of(claim.resource, static_cast<std::size_t>(std::countr_zero(bits))), 1});
  }
  return option;
}

/// What a member holds is room for all members.
void RoomModel::give_back(const Assignment::Option& now) {
  for (const Assignment::Use& use : now.uses) problem_.capacity[use.row] += use.amount;
  for (const Assignment::Piece& piece : now.pieces) {
    for (std::size_t d = 0; d < dimension_count; ++d)
      problem_.capacity[problem_.pools[piece.pool].row(piece.home, d)] += piece.size[d];
  }
}

void RoomModel::add(const Member& member, const Ways& ways) {
  Entry& entry = entries_.emplace_back(Entry{&member, {}});
  std::vector<Assignment::Option>& options = problem_.items.emplace_back().options;
  options.reserve(ways.listed.size() + (ways.rest == infinity ? 1 : 2));
  options.push_back(member.current != nullptr ? option_for(member, Way::Kind::real, *member.current, member.staying)
                                              : Assignment::Option{member.staying, {}, {}});
  give_back(options[0]);
  const auto are_like_pieces = [](const Assignment::Piece& a, const Assignment::Piece& b) {
    return a.pool == b.pool && a.size == b.size;
  };
  for (const Way& way : ways.listed) {
    if (way.kind != Way::Kind::real && tight_ == nullptr) continue;
    Assignment::Option option =
        way.placement ? option_for(member, way.kind, *way.placement, way.cost) : Assignment::Option{way.cost, {}, {}};
    const bool is_like_staying =
        option.uses == options[0].uses && std::ranges::equal(option.pieces, options[0].pieces, are_like_pieces);
    if (is_like_staying && option.cost >= member.staying) continue;
    has_hopes_ |= way.kind != Way::Kind::real;
    options.push_back(std::move(option));
    entry.ways.push_back(&way);
  }
  if (tight_ == nullptr || ways.rest == infinity) return;
  has_hopes_ = true;
  options.push_back({ways.rest, {}, {}});
  entry.ways.push_back(nullptr);
}

Way::Kind RoomModel::kind_of(const Assignment::Share& share) const {
  if (share.option == 0) return Way::Kind::real;
  const Way* way = entries_[share.item].ways[share.option - 1];
  return way != nullptr ? way->kind : Way::Kind::rest;
}

std::vector<ChannelId> RoomModel::overfilled(const std::vector<Assignment::Share>& shares) const {
  std::vector<double> loads(problem_.capacity.size());
  for (const Assignment::Share& share : shares) {
    for (const Assignment::Use& use : problem_.items[share.item].options[share.option].uses)
      loads[use.row] += share.part * static_cast<double>(use.amount);
  }
  std::vector<ChannelId> channels;
  for (const auto& [row, channel] : unheeded_) {
    if (!at_most(loads[row], static_cast<double>(problem_.capacity[row] - plenty))) channels.push_back(channel);
  }
  return channels;
}

std::optional<Placement> RoomModel::placement_of(const Entry& entry, const Assignment::Choice& choice) const {
  const Request& request = *entry.member->request;
  Placement placement = choice.option == 0 ? *entry.member->current : *entry.ways[choice.option - 1]->placement;
  // A way may have been routed for another request of the same shape.
  bool needs_routes = choice.option > 0;
  auto bin = choice.bins.begin();
  for (Replica& replica : placement.replicas) {
    for (Binding& binding : replica.bindings) {
      if (!binding.device.valid() || !is_pooled(request, Way::Kind::real, binding.device)) continue;
      const PoolId pool = platform_.devices[binding.device].pool;
      binding.device = platform_.devices_in(pool)[*bin];
      ++bin;
      needs_routes |= platform_.pools[pool].wired;
    }
  }
  const auto has_circuits = [](const Replica& replica) { return !replica.circuits.empty(); };
  const bool holds_routes = cluster_.workload().application_of(request).graph.reserves_bandwidth ||
                            std::ranges::any_of(placement.replicas, has_circuits);
  const Planner& planner = cluster_.planner;
  if (!needs_routes || holds_routes) {
    planner.assess(request, planner.empty_ledger(), placement);
  } else if (!planner.reconnect(request, planner.empty_ledger(), placement)) {
    return {};
  }
  return placement;
}

std::optional<std::vector<Move>> RoomModel::moves_of(const Assignment::Solution& solution) const {
  std::vector<Move> moves;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const Assignment::Choice& choice = solution.choices[i];
    const auto& now = problem_.items[i].options[0].pieces;
    if (choice.option == 0 && std::ranges::equal(choice.bins, now, {}, {}, &Assignment::Piece::home)) continue;
    std::optional<Placement> placement = placement_of(entries_[i], choice);
    if (!placement) return {};
    moves.push_back({entries_[i].member->request->id, std::move(*placement)});
  }
  return moves;
}

}  // namespace kumosim
