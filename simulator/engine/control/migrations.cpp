#include "engine/control/migrations.hpp"

#include <algorithm>
#include <unordered_map>

#include "engine/control/open_replica.hpp"

namespace kumosim {

/// If none changes, the first stands for all, so that the move ends like any other.
std::vector<std::size_t> Migrations::changing_replicas(const Move& move) const {
  const Placement& before = context_.cluster[move.request].placement;
  std::vector<std::size_t> changing;
  for (std::size_t replica = 0; replica < before.replicas.size(); ++replica) {
    if (before.replicas[replica] != move.to.replicas[replica]) changing.push_back(replica);
  }
  if (changing.empty()) changing.push_back(0);
  return changing;
}

std::size_t Migrations::open_record(const Move& move, std::string_view cause, std::size_t round) {
  const Placement& before = context_.cluster[move.request].placement;
  std::size_t shown = 0;
  while (shown < before.replicas.size() && !moves_a_task(before.replicas[shown], move.to.replicas[shown])) ++shown;
  if (shown == before.replicas.size()) shown = 0;
  MoveRecord& record = context_.outcome.moves.emplace_back();
  record.request = move.request;
  record.cause = cause;
  record.round = round;
  record.decided_at = context_.agenda.now();
  record.in_window = context_.window == Window::open;
  std::tie(record.from, record.to) = first_change(before.replicas[shown], move.to.replicas[shown]);
  record.before = before.metrics;
  record.after = move.to.metrics;
  record.device_only = !move.to.is_move_from(before, context_.scenario.platform);
  const Application& application = context_.application_of(move.request);
  for (std::size_t replica = 0; replica < before.replicas.size(); ++replica)
    record.migrates_state |= !state_copies(application, before.replicas[replica], move.to.replicas[replica]).empty();
  return context_.outcome.moves.size() - 1;
}

void Migrations::close_record(RequestId id, std::size_t record) {
  MoveRecord& closed = context_.outcome.moves[record];
  closed.finished_at = context_.agenda.now();
  if (!closed.device_only) ++context_.outcome.requests[id].moves;
}

void Migrations::submit(std::vector<Move> moves, std::string_view cause, std::size_t round) {
  const std::size_t first_record = context_.outcome.moves.size();
  bool are_instant = migrations_.empty();
  for (const Move& move : moves) are_instant &= !context_.outcome.moves[open_record(move, cause, round)].migrates_state;
  if (are_instant) return move_at_once(moves, first_record);
  const auto ended = Completion<Migration&, bool>::to<&Migrations::leg_ended>(this);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    Move& move = moves[i];
    Underway& underway = underway_[move.request] = {first_record + i, move.to.site, move.to.hops, {}};
    for (const std::size_t replica : changing_replicas(move)) {
      migrations_.emplace_back(context_, network_, move.request, replica, std::move(move.to.replicas[replica]), ended);
      underway.replicas.emplace(replica, std::prev(migrations_.end()));
      waiting_.push_back(&migrations_.back());
    }
  }
  advance();
}

/// All leave before any arrives, so that they can swap places.
void Migrations::move_at_once(std::vector<Move>& moves, std::size_t first_record) {
  Cluster& cluster = context_.cluster;
  for (const Move& move : moves) {
    for (const std::size_t replica : changing_replicas(move)) cluster.apply(change::Evict{move.request, replica});
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    Move& move = moves[i];
    cluster.apply(change::Recentre{move.request, move.to.site, move.to.hops});
    for (const std::size_t replica : changing_replicas(move))
      cluster.apply(change::Move{move.request, replica, std::move(move.to.replicas[replica])});
    close_record(move.request, first_record + i);
  }
}

/// Slots stay as they are, since they cannot be promised.
Ledger Migrations::ledger_afterwards() const {
  Ledger ledger = context_.cluster.ledger();
  for (const Migration& migration : migrations_) {
    for (const Claim& claim : migration.will_free()) {
      if (!ledger.is_slot_word(claim.resource)) ledger.release({claim});
    }
  }
  return ledger;
}

bool Migrations::can_begin(const Migration& migration) const {
  return std::ranges::all_of(migration.needs(),
                             [&](const Claim& claim) { return context_.cluster.is_really_free(claim); });
}

void Migrations::advance() {
  while (!waiting_.empty()) {
    for (auto next = waiting_.begin(); next != waiting_.end();) {
      if (can_begin(**next)) {
        (*next)->begin();
        next = waiting_.erase(next);
      } else {
        ++next;
      }
    }
    if (waiting_.size() < migrations_.size()) return;
    break_deadlock();
  }
}

/// Finds a move whose source another is waiting for, and clears that source: through spare room, or by evicting it.
void Migrations::break_deadlock() {
  std::set<std::size_t> wanted;
  for (const Migration& migration : migrations_) {
    for (const Claim& claim : migration.needs()) {
      if (!context_.cluster.is_really_free(claim)) wanted.insert(claim.resource);
    }
  }
  const auto is_wanted = [&](const Claim& claim) { return wanted.contains(claim.resource); };
  Migration* to_evict = nullptr;
  for (Migration& migration : migrations_) {
    if (std::ranges::none_of(context_.cluster.claims_of(migration.request(), migration.replica()), is_wanted)) continue;
    if (migration.may_detour() && find_detour(migration, wanted)) return;
    // A move without state loses nothing by being evicted.
    if (to_evict == nullptr || !migration.has_state()) to_evict = &migration;
  }
  if (to_evict != nullptr) return to_evict->evict();
  while (!migrations_.empty()) drop(migrations_.front());
  drop_hopeless();
}

bool Migrations::find_detour(Migration& migration, const std::set<std::size_t>& wanted) {
  const OpenReplica open(context_.cluster.view(), migration.request(), migration.replica());
  const auto is_wanted = [&](const Claim& claim) { return wanted.contains(claim.resource); };
  for (Placement& spare : open.view().candidates(open.request())) {
    if (std::ranges::any_of(spare.claims, is_wanted)) continue;
    waiting_.remove(&migration);
    migration.begin_detour(std::move(spare.replicas[0]));
    return true;
  }
  return false;
}

void Migrations::leg_ended(Migration& migration, bool arrived) {
  if (!arrived) {
    drop(migration);
    drop_hopeless();
  } else if (migration.has_arrived()) {
    const Underway& underway = underway_.at(migration.request());
    context_.cluster.apply(change::Recentre{migration.request(), underway.site, underway.hops});
    remove(migration);
  } else {
    waiting_.push_back(&migration);
  }
  advance();
}

void Migrations::remove(Migration& migration) {
  const RequestId id = migration.request();
  Underway& underway = underway_.at(id);
  double& downtime = context_.outcome.moves[underway.record].downtime;
  downtime = std::max(downtime, migration.downtime());
  migrations_.erase(underway.replicas.extract(migration.replica()).mapped());
  if (!underway.replicas.empty()) return;
  if (!underway.is_called_off) close_record(id, underway.record);
  underway_.erase(id);
}

void Migrations::drop(Migration& migration) {
  if (migration.is_waiting()) waiting_.remove(&migration);
  migration.call_off();
  underway_.at(migration.request()).is_called_off = true;
  remove(migration);
}

/// Drops the moves and newcomers whose promised room would not be there even if all other moves arrived.
void Migrations::drop_hopeless() {
  const Ledger& ledger = context_.cluster.ledger();
  std::unordered_map<std::size_t, Amount> coming_free;
  const auto count = [&](const Migration& migration, int sign) {
    for (const Claim& claim : migration.will_free()) {
      if (!ledger.is_slot_word(claim.resource)) coming_free[claim.resource] += sign * claim.amount;
    }
  };
  const auto is_overdrawn = [&](const Claim& claim) {
    return ledger.free(claim.resource) + coming_free[claim.resource] < 0;
  };
  for (const Migration& migration : migrations_) count(migration, +1);
  for (bool dropped = true; dropped;) {
    dropped = false;
    for (const auto& [id, promise] : std::map(newcomers_)) {
      if (std::ranges::any_of(context_.cluster.claims_of(promise), is_overdrawn)) withdraw_promise(id);
    }
    // The latest first, since it was decided knowing of the others.
    for (auto after = migrations_.end(); after != migrations_.begin();) {
      Migration& migration = *std::prev(after);
      if (std::ranges::none_of(migration.promised(), is_overdrawn)) {
        --after;
        continue;
      }
      count(migration, -1);
      drop(migration);
      dropped = true;
    }
  }
}

template <class Predicate>
void Migrations::call_off_if(Predicate is_over) {
  std::vector<Migration*> over;
  for (Migration& migration : migrations_) {
    if (is_over(migration)) over.push_back(&migration);
  }
  if (over.empty()) return;
  for (Migration* migration : over) drop(*migration);
  drop_hopeless();
  context_.agenda.once(advancing_, Phase::repairs, Call::to<&Migrations::advance>(this));
}

void Migrations::call_off(RequestId id) {
  if (underway_.contains(id)) call_off_if([&](const Migration& migration) { return migration.request() == id; });
}

void Migrations::call_off_hit(const Health& health) {
  call_off_if([&](const Migration& migration) { return migration.is_hit(health); });
}

void Migrations::call_off_all() {
  call_off_if([](const Migration&) { return true; });
}

void Migrations::promise_to(RequestId newcomer, const Claims& claims) {
  newcomers_.emplace(newcomer, context_.cluster.apply(change::Promise{newcomer, claims}));
}

void Migrations::withdraw_promise(RequestId newcomer) {
  const auto promise = newcomers_.extract(newcomer);
  if (!promise.empty()) context_.cluster.apply(change::Release{promise.mapped()});
}

}  // namespace kumosim
