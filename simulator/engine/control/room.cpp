#include "engine/control/room.hpp"

#include <algorithm>

namespace kumosim {

Room::Room(const Ledger& empty, const Agenda& agenda, NetworkModel& network, Observer& observer)
    : agenda_(agenda), network_(network), observer_(observer), ledger_(empty) {}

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
  if (ResourceIds::is_gauge(claims.back().resource)) {
    Claims reserved = claims;
    while (!reserved.empty() && ResourceIds::is_gauge(reserved.back().resource)) reserved.pop_back();
    if (!reserved.empty()) announce(reserved, holder, sign);
    return;
  }
  // The target of a move carries nothing yet, and its own state may have to cross it.
  if (holder != Holder::move) network_.reserve(claims, sign);
  observer_.reserved(agenda_.now(), claims, holder, sign);
}

void Room::take(const Claims& claims, Holder holder) {
  if (claims.empty()) return;
  write(claims, +1);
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

}  // namespace kumosim
