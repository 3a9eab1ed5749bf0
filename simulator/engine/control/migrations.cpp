#include "engine/control/migrations.hpp"

#include <utility>

#include "model/prediction.hpp"

namespace kumosim {
namespace {

/// The first task that changes device, whose route the state takes.
std::pair<DeviceId, DeviceId> first_change(const Placement& before, const Placement& after) {
  for (std::size_t replica = 0; replica < before.replicas.size(); ++replica) {
    const auto& from = before.replicas[replica].bindings;
    const auto& to = after.replicas[replica].bindings;
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (from[i].device.valid() && to[i].device.valid() && from[i] != to[i]) return {from[i].device, to[i].device};
    }
  }
  return {after.first_device(), after.first_device()};
}

}  // namespace

Migrations::Migrations(const Scenario& scenario, const Execution::Context& context, Cluster& cluster,
                       Services& services, Outcome& outcome, Hooks hooks)
    : scenario_(scenario),
      context_(context),
      cluster_(cluster),
      services_(services),
      outcome_(outcome),
      hooks_(std::move(hooks)) {}

void Migrations::submit(std::vector<Move> moves, std::string_view cause, std::size_t round) {
  std::vector<Migration> batch;
  bool all_instant = migrations_.empty();
  for (Move& move : moves) {
    const Deployment& deployment = cluster_[move.request];
    Migration& migration = batch.emplace_back();
    migration.id = move.request;
    migration.to = std::move(move.to);
    if (deployment.status != Status::running) continue;
    const auto [from, to] = first_change(deployment.placement, migration.to);
    const bool has_state = scenario_.workload.application_of(deployment.request).serving.state > 0;
    migration.record = outcome_.moves.size();
    outcome_.moves.push_back({move.request, cause, round, context_.agenda.now(), infinity, 0, from, to,
                              deployment.placement.metrics, migration.to.metrics,
                              !migration.to.is_move_from(deployment.placement, scenario_.platform), has_state});
    all_instant = all_instant && !has_state;
  }
  if (all_instant) {
    for (const Migration& migration : batch) cluster_.vacate(migration.id);
    for (Migration& migration : batch) complete(migration);
    return hooks_.room_freed();
  }
  for (Migration& migration : batch) {
    cluster_[migration.id].moving = true;
    context_.agenda.hold();
    waiting_.insert(next_key_);
    promise(migrations_.emplace(next_key_++, std::move(migration)).first->second);
  }
  advance();
}

Claims Migrations::needs(const Migration& migration, const Placement& target) {
  const Deployment& deployment = cluster_[migration.id];
  return deployment.status == Status::running ? cluster_.ledger().beyond(target.claims, deployment.placement.claims)
                                              : target.claims;
}

/// Slots cannot be overdrawn, so they are taken only when the move starts.
void Migrations::promise(Migration& migration) {
  for (const Claim& claim : needs(migration, migration.to)) {
    if (cluster_.ledger().is_slot_word(claim.resource)) continue;
    migration.promised.push_back(claim);
    promised_[claim.resource] += claim.amount;
  }
  cluster_.ledger().reserve(migration.promised);
}

void Migrations::withdraw_promise(Migration& migration) {
  for (const Claim& claim : migration.promised) promised_[claim.resource] -= claim.amount;
  cluster_.ledger().release(migration.promised);
  migration.promised.clear();
}

bool Migrations::is_short_of(const Claim& claim) const {
  const auto promised = promised_.find(claim.resource);
  return !cluster_.ledger().fits({claim.resource, claim.amount - (promised == promised_.end() ? 0 : promised->second)});
}

std::vector<std::pair<double, Claims>> Migrations::holdings() const {
  std::vector<std::pair<double, Claims>> held;
  for (const auto& [key, migration] : migrations_) {
    for (const Claims* claims : {&migration.promised, &migration.taken})
      held.emplace_back(cluster_[migration.id].expected_end, *claims);
  }
  return held;
}

void Migrations::advance() {
  while (!waiting_.empty()) {
    for (auto next = waiting_.begin(); next != waiting_.end();) {
      const Key key = *next++;
      const Migration& migration = migrations_.at(key);
      if (std::ranges::none_of(needs(migration, migration.to), [&](const Claim& claim) { return is_short_of(claim); }))
        start(key);
    }
    if (waiting_.size() < migrations_.size()) return;
    break_deadlock();
  }
}

/// Finds a move whose source another is waiting for, and clears that source: through spare room, or by stopping it.
void Migrations::break_deadlock() {
  std::set<std::size_t> wanted;
  for (const auto& [key, migration] : migrations_) {
    for (const Claim& claim : needs(migration, migration.to)) {
      if (is_short_of(claim)) wanted.insert(claim.resource);
    }
  }
  const auto is_wanted = [&](const Claim& claim) { return wanted.contains(claim.resource); };
  Migration* to_stop = nullptr;
  for (auto& [key, migration] : migrations_) {
    const Deployment& deployment = cluster_[migration.id];
    if (deployment.status != Status::running || std::ranges::none_of(deployment.placement.claims, is_wanted)) continue;
    // A move without state loses nothing by being stopped.
    const bool has_state = scenario_.workload.application_of(deployment.request).serving.state > 0;
    if (to_stop == nullptr || !has_state) to_stop = &migration;
    if (migration.detoured || !has_state) continue;
    for (Placement& spare : cluster_.view().candidates(deployment.request)) {
      if (std::ranges::any_of(spare.claims, is_wanted)) continue;
      migration.detour = std::move(spare);
      migration.detoured = true;
      return start(key);
    }
  }
  if (to_stop == nullptr) return drop([](const Migration&) { return true; });
  withdraw_promise(*to_stop);
  cluster_.vacate(to_stop->id);
  services_.pause(to_stop->id);
  to_stop->stopped_at = context_.agenda.now();
  promise(*to_stop);
}

void Migrations::start(Key key) {
  waiting_.erase(key);
  Migration& migration = migrations_.at(key);
  const Deployment& deployment = cluster_[migration.id];
  const Placement& target = migration.detour ? *migration.detour : migration.to;
  if (!migration.detour) withdraw_promise(migration);
  migration.taken = needs(migration, target);
  cluster_.ledger().reserve(migration.taken);
  const double state = migration.record ? scenario_.workload.application_of(deployment.request).serving.state : 0;
  migration.awaited = 1;
  if (state == 0) return context_.agenda.at(context_.agenda.now(), Call::to<&Migrations::switch_over>(this, key));
  // The new devices load while the state is on its way.
  migration.awaited = 2;
  context_.agenda.at(context_.agenda.now() + reload_time(scenario_.platform, target, deployment.placement),
                     Call::to<&Migrations::step_done>(this, key));
  const auto [from, to] = first_change(deployment.placement, target);
  migration.route.clear();
  if (context_.router.append(scenario_.platform.place_of(from), scenario_.platform.place_of(to), migration.route)) {
    context_.network.send(context_.network.way({migration.route.data(), migration.route.size()}), state,
                          Call::to<&Migrations::step_done>(this, key));
  } else {
    context_.agenda.at(context_.agenda.now(), Call::to<&Migrations::step_done>(this, key | BandwidthSharing::failed));
  }
}

void Migrations::step_done(std::uint64_t tag) {
  const auto found = migrations_.find(tag & ~BandwidthSharing::failed);
  if (found == migrations_.end()) return;
  Migration& migration = found->second;
  if ((tag & BandwidthSharing::failed) != 0) return call_off(migration.id);
  if (migration.awaited > 1) {
    --migration.awaited;
    return;
  }
  const double downtime = scenario_.workload.application_of(cluster_[migration.id].request).serving.downtime;
  services_.pause(migration.id);
  cluster_.suspend(migration.id, downtime);
  migration.stopped_at = std::min(migration.stopped_at, context_.agenda.now());
  context_.agenda.at(context_.agenda.now() + downtime, Call::to<&Migrations::switch_over>(this, tag));
}

void Migrations::switch_over(std::uint64_t key) {
  const auto found = migrations_.find(key);
  if (found == migrations_.end()) return;
  Migration& migration = found->second;
  cluster_.ledger().release(std::exchange(migration.taken, {}));
  cluster_.vacate(migration.id);
  migration.awaited = 0;
  if (migration.record)
    outcome_.moves[*migration.record].downtime +=
        std::max(0.0, context_.agenda.now() - std::exchange(migration.stopped_at, infinity));
  if (migration.detour) {
    withdraw_promise(migration);
    cluster_.occupy(migration.id, std::move(*migration.detour), 0);
    migration.detour.reset();
    waiting_.insert(key);
    promise(migration);
  } else {
    complete(migration);
    migrations_.erase(found);
    context_.agenda.release();
  }
  advance();
  hooks_.room_freed();
}

void Migrations::complete(Migration& migration) {
  const double loading = migration.record ? 0 : reload_time(scenario_.platform, migration.to, Placement{});
  cluster_[migration.id].moving = false;
  cluster_.occupy(migration.id, std::move(migration.to), loading);
  if (!migration.record) return;
  MoveRecord& record = outcome_.moves[*migration.record];
  record.finished_at = context_.agenda.now();
  outcome_.requests[migration.id].moves += record.device_only ? 0 : 1;
}

void Migrations::drop(const std::function<bool(const Migration&)>& broken) {
  if (std::ranges::none_of(migrations_, [&](const auto& entry) { return broken(entry.second); })) return;
  for (auto entry = migrations_.begin(); entry != migrations_.end();) {
    Migration& migration = entry->second;
    if (migration.awaited > 0 && !migration.detour && !broken(migration)) {
      ++entry;
      continue;
    }
    withdraw_promise(migration);
    cluster_.ledger().release(migration.taken);
    Deployment& deployment = cluster_[migration.id];
    deployment.moving = false;
    if (deployment.status != Status::running) {
      hooks_.stranded(migration.id);
    } else if (migration.stopped_at != infinity) {
      cluster_.suspend(migration.id, 0);
      services_.deploy(deployment, context_.agenda.now());
    }
    context_.agenda.release();
    waiting_.erase(entry->first);
    entry = migrations_.erase(entry);
  }
  hooks_.room_freed();
}

void Migrations::call_off(RequestId id) {
  if (cluster_[id].moving) drop([&](const Migration& migration) { return migration.id == id; });
}

void Migrations::call_off_broken() {
  const Health& health = context_.health;
  drop([&](const Migration& migration) {
    return !health.works(migration.to) || !health.works(cluster_[migration.id].placement) ||
           (migration.detour && !health.works(*migration.detour)) || !health.carries(migration.route);
  });
}

}  // namespace kumosim
