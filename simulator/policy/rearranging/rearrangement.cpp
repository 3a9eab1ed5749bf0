#include "policy/rearranging/rearrangement.hpp"

#include <algorithm>

namespace kumosim {
namespace {

constexpr std::size_t ways_at_first = 10'000;
constexpr std::size_t most_at_first = 16;  // for one member
constexpr std::size_t most_ways = 200'000;
constexpr std::size_t most_passes = 12;

std::vector<Assignment::Share> shares_of(const Assignment::Solution& solution) {
  std::vector<Assignment::Share> shares;
  for (std::uint32_t item = 0; item < solution.choices.size(); ++item)
    shares.push_back({item, solution.choices[item].option, 1});
  return shares;
}

bool rises(double bound, double before) { return bound > before + 1e-7; }

}  // namespace

void Rearrangement::add_running(RequestId id) {
  const Deployment& deployment = cluster_.deployments[id];
  double staying = 0;
  if (cluster_.shares_a_part(id, deployment.placement)) {
    // Others may leave, or it may find an idle device of its pool.
    Placement alone = deployment.placement;
    cluster_.planner.assess(deployment.request, cluster_.planner.empty_ledger(), alone);
    staying = std::min(0.0, -gain_of(deployment.placement.metrics, alone.metrics, terms_.weights));
  }
  members_.push_back({&deployment.request, &deployment.placement, staying});
}

void Rearrangement::add_newcomer(const Request& request, double staying_out) {
  members_.push_back({&request, nullptr, staying_out});
}

void Rearrangement::list(std::size_t member, std::size_t count) {
  Listing& listing = listings_[member];
  listing.count = count;
  listing.shortest = finder_.value().find(members_[member], count);
  std::ranges::copy(listing.searched, std::back_inserter(listing.shortest.listed));
}

RoomModel Rearrangement::model(const std::set<ChannelId>* tight) const {
  RoomModel model(cluster_, tight);
  for (std::size_t i = 0; i < members_.size(); ++i) model.add(members_[i], listings_[i].ways());
  return model;
}

std::size_t Rearrangement::count_ways() const {
  std::size_t count = 0;
  for (const Listing& listing : listings_) count += listing.shortest.listed.size();
  return count;
}

void Rearrangement::list_detours(const std::set<std::size_t>& changed, const std::vector<ChannelId>& newly_tight) {
  std::set<ResourceId> resources;
  for (const ChannelId channel : newly_tight) resources.insert(cluster_.platform().resources.of(channel));
  const auto is_affected = [&](const Way& way) {
    return way.placement && std::ranges::any_of(way.placement->claims,
                                                [&](const Claim& claim) { return resources.contains(claim.resource); });
  };
  const std::size_t most = std::clamp<std::size_t>(ways_at_first / std::max<std::size_t>(count_ways(), 1), 2, 256);
  for (std::size_t i = 0; i < members_.size(); ++i) {
    Listing& listing = listings_[i];
    if (!changed.contains(i) && std::ranges::none_of(listing.ways().listed, is_affected)) continue;
    listing.with_detours = listing.shortest;
    finder_.value().add_detours(members_[i], tight_, most, *listing.with_detours);
  }
}

/// Returns whether there was anything to add. Where hopes only take turns, all members get more ways.
bool Rearrangement::refine(const RoomModel& hopeful, const std::vector<Assignment::Share>& shares, bool has_stalled) {
  constexpr std::size_t growth = 4;
  std::set<std::size_t> growing;
  for (const Assignment::Share& share : shares) {
    const Listing& listing = listings_[share.item];
    const Way::Kind kind = hopeful.kind_of(share);
    // More ways cannot refute the other hopes, but may come nearer to them.
    const bool may_help = kind == Way::Kind::rest || (kind != Way::Kind::real && listing.count <= most_at_first);
    if (may_help && listing.shortest.has_more) growing.insert(share.item);
  }
  const std::vector<ChannelId> overfilled = hopeful.overfilled(shares);
  const std::size_t listed = count_ways();
  if (has_stalled && !growing.empty() && overfilled.empty() && listed * growth <= most_ways) {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (listings_[i].shortest.has_more) growing.insert(i);
    }
  }
  if (listed > most_ways) growing.clear();
  for (const std::size_t i : growing) list(i, listings_[i].count * growth);
  tight_.insert(overfilled.begin(), overfilled.end());
  if (!tight_.empty()) list_detours(growing, overfilled);
  return !growing.empty() || !overfilled.empty();
}

/// Refines as long as that is cheap, with requests that may be divided. Returns the bound.
double Rearrangement::relax() {
  double bound = -infinity;
  for (std::size_t pass = 0; pass < most_passes; ++pass) {
    const RoomModel hopeful = model(&tight_);
    const Assignment::Relaxed relaxed = hopeful.problem().relax(terms_.effort);
    const bool has_stalled = !rises(relaxed.bound, bound);
    bound = std::max(bound, relaxed.bound);
    if (!refine(hopeful, relaxed.shares, has_stalled)) break;
  }
  return bound;
}

bool Rearrangement::take_if_better(const RoomModel& strict, const std::filesystem::path& lp_file, Result& best) const {
  const Assignment::Solution solution = strict.problem().solve(terms_.effort);
  std::optional<std::vector<Move>> moves = strict.moves_of(solution);
  if (strict.is_exact() && best.bound == -infinity) best.bound = solution.cost - solution.gap;
  if (!moves || solution.cost > best.cost + 1e-9) return false;
  if (!lp_file.empty()) strict.problem().write_lp(lp_file);
  best.moves = std::move(*moves);
  best.cost = solution.cost;
  return solution.gap == 0;
}

Rearrangement::Result Rearrangement::solve(const std::filesystem::path& lp_file) {
  if (members_.empty()) return {};
  finder_.emplace(cluster_, terms_, members_.size());
  listings_.reserve(members_.size());
  Result best{{}, 0, -infinity};
  const std::size_t count = std::clamp<std::size_t>(ways_at_first / members_.size(), 4, most_at_first);
  for (const Member& member : members_) {
    listings_.emplace_back().searched = finder_->search(member);
    list(listings_.size() - 1, count);
    best.cost += member.staying;
  }
  if (const RoomModel hopeful = model(&tight_); hopeful.is_exact()) {
    take_if_better(hopeful, lp_file, best);
    return best;
  }
  best.bound = relax();
  for (std::size_t pass = 1; take_if_better(model(nullptr), lp_file, best); ++pass) {
    if (best.is_proven() || pass == most_passes) break;
    const RoomModel hopeful = model(&tight_);
    const Assignment::Solution hoped = hopeful.problem().solve(terms_.effort);
    const bool has_stalled = !rises(hoped.cost - hoped.gap, best.bound);
    best.bound = std::max(best.bound, hoped.cost - hoped.gap);
    if (best.is_proven() || hoped.gap > 0 || !refine(hopeful, shares_of(hoped), has_stalled)) break;
  }
  return best;
}

}  // namespace kumosim
