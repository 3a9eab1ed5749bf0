#include "policy/queueing/first_booking.hpp"

namespace kumosim {

void FirstBooking::note(const Holding& holding, int sign) {
  outlook_.note(holding, sign);
  has_gained_ |= job_ && sign < 0 && !is_before(holding.until, time());
}

void FirstBooking::drop() {
  job_.reset();
  proof_.claims.clear();
}

bool FirstBooking::prove(Queue& queue) {
  std::optional<Fit> fit = queue.suppose(job_.value(), outlook_.ledger());
  if (fit) proof_ = std::move(fit->placement);
  return fit.has_value();
}

/// False only if a request that did not fit before these ends still cannot.
bool FirstBooking::may_help(const Queue& queue, const std::vector<const Claims*>& given_back) const {
  const Needs& needs = *job_.value().needs;
  if (!needs.is_of_node()) return true;
  NodeId measured;
  for (const Claims* claims : given_back) {
    for (const Claim& claim : *claims) {
      const DeviceId device = platform_.resources.device(claim.resource);
      if (!device.valid()) return true;
      if (platform_.devices[device].node == measured) continue;
      measured = platform_.devices[device].node;
      if (needs.is_within(queue.yardstick().room_of(measured, outlook_.ledger()))) return true;
    }
  }
  return false;
}

bool FirstBooking::book(Queue& queue, const Waiting& job) {
  outlook_.catch_up(queue.cluster().now);
  const bool is_known = job_ && job_->id == job.id;
  const bool has_gained = std::exchange(has_gained_, false);
  job_ = job;
  if (is_known && (outlook_.ledger().fits(proof_.claims) || prove(queue))) {
    while (has_gained && outlook_.step_back()) {
      if (prove(queue)) continue;
      outlook_.step_forward(given_back_);
      break;
    }
    return true;
  }
  outlook_.rewind();
  while (outlook_.step_forward(given_back_)) {
    if (may_help(queue, given_back_) && prove(queue)) return true;
  }
  drop();
  return false;
}

bool FirstBooking::tolerates(Queue& queue, const Claims& claims) {
  Ledger& then = outlook_.ledger();
  then.reserve(claims);
  const bool shares_a_part = !proof_.claims.empty() && ResourceIds::is_gauge(proof_.claims.back().resource);
  const bool minds_load = shares_a_part && queue.request_of(job_.value()).max_response_time != infinity;
  const bool fits = (!minds_load && then.fits(proof_.claims)) || prove(queue);
  then.release(claims);
  return fits;
}

Ledger FirstBooking::spare(const Ledger& ledger) {
  Ledger& then = outlook_.ledger();
  Ledger spare = ledger;
  then.reserve(proof_.claims);
  spare.intersect(then, proof_.claims);
  then.release(proof_.claims);
  return spare;
}

void FirstBooking::find_openings(const Queue& queue, Openings& openings) const {
  const ClusterView cluster = queue.cluster();
  const NodeId node = platform_.devices[proof_.first_device()].node;
  const double wait = just_after(time()) - cluster.now;
  openings.find(queue.yardstick(), cluster.ledger, {*job_.value().needs, node, outlook_.ledger(), wait});
}

}  // namespace kumosim
