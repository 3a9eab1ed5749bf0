#include "policy/queueing/calendar.hpp"

#include "core/instants.hpp"

namespace kumosim {

Calendar::Calendar(const Planner& planner)
    : planner_(planner),
      platform_(planner.platform()),
      lots_(platform_, planner.workload()),
      slots_(platform_.resources),
      released_on_(platform_.nodes.size()) {}

std::size_t Calendar::index_of(ResourceId resource) const {
  return ResourceIds::is_gauge(resource) ? platform_.resources.count() + ResourceIds::gauge_number(resource) : resource;
}

/// A gauge starts from 0, and falls with its load.
Amount Calendar::capacity_of(ResourceId resource) const {
  if (ResourceIds::is_gauge(resource)) return 0;
  const auto is_up = [&](DeviceId device) { return planner_.health().up(device); };
  if (const Lot* lot = lots_.lot_of(resource)) {
    Amount devices = 0;
    for (const PoolId pool : lot->pools) devices += std::ranges::count_if(platform_.devices_in(pool), is_up);
    return devices * lot->units_a_device;
  }
  const DeviceId device = platform_.resources.device(resource);
  return device.valid() && !is_up(device) ? 0 : planner_.empty_ledger().free(resource);
}

const Profile* Calendar::find(ResourceId resource) const {
  const std::size_t index = index_of(resource);
  return index < profiles_.size() ? profiles_[index].get() : nullptr;
}

Profile& Calendar::profile_of(ResourceId resource) {
  const std::size_t index = index_of(resource);
  if (index >= profiles_.size()) profiles_.resize(index + 1);
  if (!profiles_[index]) {
    profiles_[index] = std::make_unique<Profile>(capacity_of(resource));
    in_use_.push_back(resource);
  }
  return *profiles_[index];
}

Claims Calendar::amounts_that_are_up(const Claims& claims) const {
  if (planner_.health().all_up()) return lots_.amounts_of(claims);
  Claims up;
  std::ranges::copy_if(claims, std::back_inserter(up), [&](const Claim& claim) {
    const DeviceId device = platform_.resources.device(claim.resource);
    return !device.valid() || planner_.health().up(device);
  });
  return lots_.amounts_of(up);
}

void Calendar::book(const Claims& amounts, double begin, double end, int sign) {
  sign > 0 ? slots_.add(amounts, begin, end) : slots_.remove(amounts);
  for (const Claim& claim : amounts) {
    if (platform_.resources.is_slot_word(claim.resource)) continue;
    Profile& profile = profile_of(claim.resource);
    profile.forget_before(now_);
    profile.add(std::max(begin, now_), end, -sign * claim.amount);
  }
}

/// Only what the two times do not have in common changes.
void Calendar::pull(const Claims& amounts, double from, double to, double length) {
  for (const Claim& claim : amounts) {
    Profile& profile = profile_of(claim.resource);
    profile.add(to, std::min(from, to + length), -claim.amount);
    profile.add(std::max(from, to + length), from + length, claim.amount);
  }
  note_release(amounts, std::max(from, to + length), from + length);
}

void Calendar::expect_releases() {
  for (auto& [resource, hollows] : hollows_) hollows.add_everywhere();
}

void Calendar::begin_pass() {
  released_in_last_pass_ = std::exchange(released_until_, 0);
  for (auto& [resource, hollows] : hollows_) hollows.begin_pass();
}

void Calendar::note_release(const Claims& amounts, double begin, double end) {
  released_until_ = std::max(released_until_, end);
  ++version_;
  for (const Claim& claim : amounts) {
    if (const auto hollows = hollows_.find(claim.resource); hollows != hollows_.end())
      profile_of(claim.resource).find_hollows(now_, std::max(begin, now_), end, hollows->second);
    const DeviceId device = platform_.resources.device(claim.resource);
    const bool is_of_one_node = device.valid() && lots_.lot_of(platform_.devices[device].pool) == nullptr;
    (is_of_one_node ? released_on_[platform_.devices[device].node] : released_elsewhere_) = version_;
  }
}

void Calendar::take(const Claims& amounts, double until) {
  is_overbooked_ = is_overbooked_ || !fits(amounts, now_, until);
  book(amounts, now_, until, +1);
}

void Calendar::note(double now, const Holding& holding, double until, int sign) {
  now_ = now;
  if (sign > 0) {
    const Held& held = held_[holding.key] = {holding.claims, amounts_that_are_up(holding.claims), until};
    ends_.emplace(until, holding.key);
    take(held.amounts, until);
    return;
  }
  const auto entry = held_.extract(holding.key);
  const Held& held = entry.mapped();
  ends_.erase({held.until, holding.key});
  book(held.amounts, now, held.until, -1);
  if (is_before(now, held.until)) note_release(held.amounts, now, held.until);
}

void Calendar::catch_up(double now) {
  now_ = now;
  while (!ends_.empty() && !is_before(now, ends_.begin()->first)) {
    const std::uint64_t key = ends_.extract(ends_.begin()).value().second;
    Held& held = held_.at(key);
    slots_.remove(held.amounts);
    held.until = just_after(now);
    ends_.emplace(held.until, key);
    take(held.amounts, held.until);
  }
}

void Calendar::reset() {
  for (const ResourceId resource : in_use_) profiles_[index_of(resource)].reset();
  in_use_.clear();
  slots_.clear();
  for (const auto& [until, key] : ends_) {
    Held& held = held_.at(key);
    held.amounts = amounts_that_are_up(held.claims);
    book(held.amounts, now_, until, +1);
  }
  ++version_;
  released_elsewhere_ = version_;
  is_overbooked_ = false;
}

bool Calendar::fits(const Claims& amounts, double begin, double end) const {
  const auto has_room = [&](const Claim& claim) {
    if (ResourceIds::is_gauge(claim.resource) || platform_.resources.is_slot_word(claim.resource)) return true;
    const Profile* profile = find(claim.resource);
    if (profile == nullptr) return capacity_of(claim.resource) >= claim.amount;
    return profile->earliest(claim.amount, {begin, end - begin, end, just_after(begin)}) == begin;
  };
  return !is_before(begin, end) || (std::ranges::all_of(amounts, has_room) && slots_.fits(amounts, begin, end));
}

double Calendar::earliest(const Claims& amounts, Profile::Search search) const {
  std::size_t agreed = 0;
  for (auto next = amounts.begin(); agreed < amounts.size() && search.from < search.latest; ++next) {
    if (next == amounts.end()) next = amounts.begin();
    const Profile* profile = find(next->resource);
    if (profile == nullptr && capacity_of(next->resource) < next->amount) return search.latest;
    const double start = profile == nullptr ? search.from : profile->earliest(next->amount, search);
    agreed = start == search.from ? agreed + 1 : 1;
    search.from = start;
  }
  return search.from;
}

/// Only a release can have made room: either just before it, or in a hollow.
double Calendar::earlier(const Claims& amounts, double from, double length, double start) {
  if (start == infinity) {
    if (amounts.size() == 1 && !hollows_.contains(amounts[0].resource))
      hollows_.emplace(amounts[0].resource, capacity_of(amounts[0].resource));
    return earliest(amounts, {from, length});
  }
  if (amounts.size() > 1)
    return earliest(amounts, {from, length, start, std::max(released_in_last_pass_, released_until_)});
  const auto [resource, amount] = amounts[0];
  const double hollow = hollows_.at(resource).first(amount, length);
  if (hollow + length >= start) return find(resource)->free_since(amount, from, start);
  return find(resource)->earliest(amount, {std::max(from, hollow), length, start});
}

double Calendar::next_rise(double after) const {
  double first = slots_.next_end(after);
  for (const ResourceId resource : in_use_) first = std::min(first, find(resource)->next_rise(after));
  return first;
}

void Calendar::keep_units(const Lot& lot, Amount units, Ledger& room) const {
  for (const PoolId pool : lot.pools) {
    for (const DeviceId device : platform_.devices_in(pool)) {
      if (!planner_.health().up(device)) continue;
      const auto free = static_cast<Amount>(room.copies_that_fit(device, lot.unit, unlimited));
      const Amount kept = std::clamp<Amount>(units, 0, free);
      units -= kept;
      for (std::size_t d = 0; d < dimension_count && kept < free; ++d)
        room.reserve({{ResourceIds::of(device, d), (free - kept) * lot.unit[d]}});
    }
  }
}

Ledger Calendar::window(Ledger room, double begin, double end, double pace) const {
  Claims slots = slots_.taken(begin, end);
  for (Claim& claim : slots) claim.amount &= room.free(claim.resource);
  room.reserve(slots);
  for (const ResourceId resource : in_use_) {
    const Amount least = find(resource)->least(begin, end);
    if (const Lot* lot = lots_.lot_of(resource)) {
      keep_units(*lot, least, room);
      continue;
    }
    const Amount free = ResourceIds::is_gauge(resource) ? -room.reading(resource) : room.free(resource);
    if (free > least) room.reserve({{resource, free - least}});
  }
  for (std::size_t number = 0; number < platform_.devices.size() && pace > 0; ++number) {
    const DeviceId device(number);
    for (std::size_t d = 0; d < dimension_count && platform_.type_of(device).speed < pace; ++d)
      room.reserve({{ResourceIds::of(device, d), std::max<Amount>(0, room.free(device)[d])}});
  }
  return room;
}

void Calendar::add_resources(const Claims& amounts, std::set<ResourceId>& resources) const {
  for (const Claim& claim : amounts) {
    if (ResourceIds::is_gauge(claim.resource) || !resources.insert(claim.resource).second) continue;
    const Lot* lot = lots_.lot_of(claim.resource);
    for (std::size_t i = 0; lot != nullptr && i < lot->pools.size(); ++i) {
      for (const DeviceId device : platform_.devices_in(lot->pools[i]))
        resources.insert(ResourceIds::of(device, lot->dimension));
    }
  }
}

}  // namespace kumosim
