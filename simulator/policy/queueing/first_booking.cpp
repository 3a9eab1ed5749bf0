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
  if (!fit) return false;
  proof_ = std::move(fit->placement);
  has_other_node_.reset();
  return true;
}

/// False only if a request that did not fit before these ends still cannot.
bool FirstBooking::may_help(const Queue& queue, const std::vector<const Claims*>& given_back) const {
  const Needs& needs = *job_.value().needs;
  if (!needs.is_of_node()) return true;
  const auto has_room = [&](NodeId node) {
    return needs.is_within(queue.yardstick().room_of(node, outlook_.ledger()));
  };
  return std::ranges::any_of(given_back, [&](const Claims* claims) {
    const bool has_more_than_devices = !platform_.resources.device(claims->back().resource).valid();
    return has_more_than_devices || std::ranges::any_of(nodes_of(platform_, *claims), has_room);
  });
}

bool FirstBooking::book(Queue& queue, const Waiting& job) {
  const double time_before = time();
  outlook_.catch_up(queue.cluster().now);
  if (has_gained_ || time() > time_before) has_other_node_.reset();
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

NodeId FirstBooking::only_node() const {
  const bool is_on_one =
      job_ && job_->needs->is_of_node() && platform_.resources.device(proof_.claims.back().resource).valid();
  return is_on_one ? platform_.devices[proof_.first_device()].node : NodeId();
}

Openings::Booked FirstBooking::as_booked(const Queue& queue) {
  const Needs& needs = *job_.value().needs;
  const Ledger& then = outlook_.ledger();
  const NodeId own = platform_.devices[proof_.first_device()].node;
  if (!has_other_node_) {
    bool found = !needs.is_of_node();
    queue.yardstick().for_each_unlike_node(then, own, [&](NodeId node) {
      found = found || (node != own && needs.is_within(queue.yardstick().room_of(node, then)));
    });
    has_other_node_ = found;
  }
  return {needs, own, then, just_after(time()) - queue.cluster().now, has_other_node_.value()};
}

}  // namespace kumosim
