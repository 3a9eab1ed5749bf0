#pragma once

#include <map>

#include "engine/control/cluster.hpp"

namespace kumosim {

/// Carries out moves in an order that never exceeds a capacity.
///
/// A move's target is promised in the ledger as soon as it is decided, which may overdraw the ledger but keeps
/// newcomers out. The move starts once the room is really free, and holds both ends until it is over.
class Migrations {
public:
  struct Hooks {
    std::function<void()> room_freed;
    std::function<void(RequestId)> stranded;  ///< a deployment was stopped for a move that was then called off
  };

  Migrations(const Scenario& scenario, const Execution::Context& context, Cluster& cluster, Services& services,
             Outcome& outcome, Hooks hooks);

  /// The moves must have been verified together.
  void submit(std::vector<Move> moves, std::string_view cause, std::size_t round);
  /// Calls off one deployment's move. Those that have not started go too, as they may count on the room it leaves.
  void call_off(RequestId id);
  /// Calls off the moves that a failure has broken.
  void call_off_broken();
  /// What they hold beyond their deployments' placements, with the time at which each is expected to leave.
  [[nodiscard]] std::vector<std::pair<double, Claims>> holdings() const;

private:
  struct Migration {
    RequestId id;
    Placement to;
    std::optional<std::size_t> record;
    std::optional<Placement> detour;  ///< spare room that it goes to first
    bool detoured = false;
    Claims promised;  ///< of the target, and not yet taken
    Claims taken;
    Route route;
    std::size_t awaited = 0;  ///< steps under way; 0 while it waits
    double stopped_at = infinity;
  };
  using Key = std::uint64_t;

  void promise(Migration& migration);
  void withdraw_promise(Migration& migration);
  [[nodiscard]] bool is_short_of(const Claim& claim) const;
  [[nodiscard]] Claims needs(const Migration& migration, const Placement& target);
  void advance();
  void break_deadlock();
  void start(Key key);
  void step_done(std::uint64_t tag);
  void switch_over(std::uint64_t key);
  void complete(Migration& migration);
  void drop(const std::function<bool(const Migration&)>& broken);

  const Scenario& scenario_;
  Execution::Context context_;
  Cluster& cluster_;
  Services& services_;
  Outcome& outcome_;
  Hooks hooks_;
  std::map<Key, Migration> migrations_;
  std::set<Key> waiting_;
  std::unordered_map<std::size_t, Amount> promised_;
  Key next_key_ = 0;
};

}  // namespace kumosim
