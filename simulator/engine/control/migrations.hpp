#pragma once

#include <list>
#include <map>

#include "engine/control/migration.hpp"

namespace kumosim {

/// Carries out moves in an order that never exceeds a capacity, and keeps their records. Each replica that changes
/// place migrates on its own.
class Migrations {
public:
  Migrations(const ControlContext& context, NetworkModel& network) : context_(context), network_(network) {}

  /// The moves must have been verified together. `round` counts from 1, and is 0 outside rounds.
  void submit(std::vector<Move> moves, std::string_view cause, std::size_t round);
  [[nodiscard]] bool are_under_way() const { return !migrations_.empty(); }
  /// The ledger as it will be when they have all arrived.
  [[nodiscard]] Ledger ledger_afterwards() const;

  /// Keeps the room that moves are freeing for a request that is not yet placed, as long as it can still come free.
  void promise_to(RequestId newcomer, const Claims& claims);
  void withdraw_promise(RequestId newcomer);
  [[nodiscard]] bool has_promised(RequestId newcomer) const { return newcomers_.contains(newcomer); }

  /// Each of these also calls off the moves that counted on the room that these would have left.
  void call_off(RequestId id);
  void call_off_hit(const Health& health);
  /// At the end of the run, for those that a trace has stalled for good.
  void call_off_all();

private:
  using Position = std::list<Migration>::iterator;
  /// A move of a deployment, some of whose replicas are still on their way.
  struct Underway {
    std::size_t record;
    SiteId site;
    std::uint32_t hops;
    std::map<std::size_t, Position> replicas;
    bool is_called_off = false;
  };

  [[nodiscard]] std::vector<std::size_t> changing_replicas(const Move& move) const;
  std::size_t open_record(const Move& move, std::string_view cause, std::size_t round);
  void close_record(RequestId id, std::size_t record);
  void move_at_once(std::vector<Move>& moves, std::size_t first_record);
  [[nodiscard]] bool can_begin(const Migration& migration) const;
  void advance();
  void break_deadlock();
  bool find_detour(Migration& migration, const std::set<std::size_t>& wanted);
  void leg_ended(Migration& migration, bool arrived);
  void remove(Migration& migration);
  void drop(Migration& migration);
  void drop_hopeless();
  template <class Predicate>
  void call_off_if(Predicate is_over);

  ControlContext context_;
  NetworkModel& network_;
  std::list<Migration> migrations_;  // in the order in which they were decided
  std::list<Migration*> waiting_;    // for room, likewise
  std::map<RequestId, Underway> underway_;
  std::map<RequestId, change::HoldId> newcomers_;
  Agenda::Handle advancing_;
};

}  // namespace kumosim
