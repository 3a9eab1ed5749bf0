#include "engine/control/room.hpp"

#include <algorithm>

namespace kumosim {

Room::Room(const Ledger& empty, const Agenda& agenda, NetworkModel& network, Serving& serving, Observer& observer)
    : agenda_(agenda), network_(network), serving_(serving), observer_(observer), ledger_(empty) {}

bool Room::is_really_free(const Claim& claim) const {
  const auto promised = promised_.find(claim.resource);
  return ledger_.fits({claim.resource, claim.amount - (promised == promised_.end() ? 0 : promised->second)});
}

const Ledger& Room::without(const Claims& claims) {
  if (!what_if_) what_if_ = ledger_;
  what_if_->reserve(supposed_free_);
  supposed_free_ = claims;
  for (Claim& claim : supposed_free_) {
    // Room that is overdrawn by promises is still its holder's to keep.
    if (!ledger_.is_slot_word(claim.resource)) claim.amount -= std::min<Amount>(0, ledger_.free(claim.resource));
  }
  what_if_->release(supposed_free_);
  return *what_if_;
}

void Room::write(const Claims& claims, int sign) {
  sign > 0 ? ledger_.reserve(claims) : ledger_.release(claims);
  if (what_if_) sign > 0 ? what_if_->reserve(claims) : what_if_->release(claims);
}

void Room::announce(const Claims& claims, Holder holder, int sign) {
  // The target of a move carries nothing yet, and its own state may have to cross it.
  if (holder != Holder::move) network_.reserve(claims, holder, sign);
  observer_.reserved(agenda_.now(), claims, holder, sign);
}

void Room::take(const Claims& claims, Holder holder) {
  if (claims.empty()) return;
  write(claims, +1);
  for (const Claim& claim : claims) {
    for (LeftoverId id = leftover_in_the_way(claim.resource); id.valid(); id = leftover_in_the_way(claim.resource))
      serving_.evict(id);
  }
  announce(claims, holder, +1);
}

void Room::give_back(const Claims& claims, Holder holder) {
  if (claims.empty()) return;
  write(claims, -1);
  announce(claims, holder, -1);
}

void Room::promise(const Claims& claims, int sign) {
  write(claims, sign);
  for (const Claim& claim : claims) promised_[claim.resource] += sign * claim.amount;
}

void Room::add_leftover(LeftoverId id, Claims claims) {
  for (const Claim& claim : claims) {
    LeftoverUse& use = leftover_use_[claim.resource];
    use.amount += static_cast<std::uint64_t>(claim.amount);
    use.users.insert(id);
  }
  announce(claims, Holder::leftover, +1);
  leftovers_.emplace(id, std::move(claims));
}

void Room::remove_leftover(LeftoverId id) {
  const auto leftover = leftovers_.extract(id);
  if (leftover.empty()) return;
  for (const Claim& claim : leftover.mapped()) {
    LeftoverUse& use = leftover_use_.at(claim.resource);
    use.amount -= static_cast<std::uint64_t>(claim.amount);
    use.users.erase(id);
    if (use.users.empty()) leftover_use_.erase(claim.resource);
  }
  announce(leftover.mapped(), Holder::leftover, -1);
}

/// The oldest that uses room of the resource that is no longer free, if any does.
LeftoverId Room::leftover_in_the_way(ResourceId resource) const {
  if (leftovers_.empty()) return {};
  const auto use = leftover_use_.find(resource);
  if (use == leftover_use_.end() || is_really_free({resource, static_cast<Amount>(use->second.amount)})) return {};
  if (!ledger_.is_slot_word(resource)) return *use->second.users.begin();
  const auto has_lost_a_slot = [&](LeftoverId id) {
    return !ledger_.fits(*std::ranges::find(leftovers_.at(id), resource, &Claim::resource));
  };
  return *std::ranges::find_if(use->second.users, has_lost_a_slot);
}

}  // namespace kumosim
