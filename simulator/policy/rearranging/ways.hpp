#pragma once

#include <boost/container_hash/hash.hpp>
#include <set>
#include <unordered_map>

#include "policy/rearranging/prospects.hpp"
#include "policy/rearranging/terms.hpp"

namespace kumosim {

/// A placement that a member could take, with its cost if nobody else loads its parts. Or else a hope, which stands
/// for placements that are not listed: it costs and needs no more than any of them, and so serves only for bounds.
struct Way {
  enum class Kind : std::uint8_t {
    real,
    any_paths,    ///< a hope that needs no link with a way round it
    any_devices,  ///< one that also takes any devices of its pools, and needs no link within a site
    anywhere,     ///< one that needs nothing, and has no placement
    rest          ///< likewise, for ways that could be listed
  };

  Kind kind;
  double cost;
  SharedPlacement placement;
};

/// Together they stand for all that a member could do.
struct Ways {
  std::vector<Way> listed;
  double rest = infinity;  ///< the cost of the hope of that kind, if it has one
  bool has_more = false;   ///< that could be listed
};

/// Lists the ways of members.
class WayFinder {
public:
  /// `members` is how many will ask, which limits the work for each.
  WayFinder(const ClusterView& cluster, const Terms& terms, std::size_t members)
      : cluster_(cluster), planner_(cluster.planner), terms_(terms), members_(members) {}

  /// About so many, the cheapest first.
  Ways find(const Member& member, std::size_t count);
  /// What searches find for a member whose picks cannot all be listed, and a hope for the others.
  std::vector<Way> search(const Member& member);
  /// Adds the ways that take a member's reservations round tight channels, at most `most` for each that it has.
  void add_detours(const Member& member, const std::set<ChannelId>& tight, std::size_t most, Ways& ways) const;

private:
  using Key = std::pair<RequestShape, const InvocationPlan*>;

  Prospects& prospects_of(const Request& request);
  Ways find_among(Prospects& prospects, const Member& member, std::size_t count);
  [[nodiscard]] bool has_already(const Member& member, const Binding& binding) const;
  [[nodiscard]] double cost_of(const Member& member, const Metrics& metrics, std::size_t moved) const;
  [[nodiscard]] double cost_of(const Member& member, const Placement& placement) const;
  void add(const Member& member, Placement placement, Ways& ways) const;
  bool add_pick(const Member& member, const Choices& choices, const Pick& pick, Ways& ways);
  void add_likely(const Member& member, const Choices& choices, std::size_t count, Ways& ways);
  void add_single_moves(const Member& member, const Choices& choices, std::size_t count, Ways& ways);
  [[nodiscard]] double least_cost(const Member& member, const Best& if_empty) const;
  /// Calls `use` with the ledger as it would be without the member.
  template <class Use>
  void without(const Member& member, Use use);

  const ClusterView& cluster_;
  const Planner& planner_;
  const Terms& terms_;
  std::size_t members_;
  std::unordered_map<Key, Prospects, boost::hash<Key>> prospects_;
  std::size_t remembered_ = 0;  // prospects in all
  std::optional<Ledger> what_if_;
};

}  // namespace kumosim
