#include "engine/resources/reserved_flows.hpp"

#include <algorithm>

namespace kumosim {

Reservation::Reservation(const Platform& platform, PreparedRoute& route, double rate, Forwarding forwarding)
    : route_(&route), rate_(rate) {
  const auto is_link = [&](ChannelId channel) { return !platform.is_cell(channel); };
  const auto links = static_cast<std::size_t>(std::ranges::count_if(route.limited, is_link));
  hops_ = std::vector<Hop>(forwarding == Forwarding::cut_through ? std::min<std::size_t>(links, 1) : links);
  for (std::uint32_t link = 0; link < links; ++link) {
    const ChannelId channel = route.limited[link];
    Hop& hop = hops_[link % hops_.size()];
    if (hop.carriers.empty()) hop.channel = channel;
    hop.carriers.emplace_back(channel, 1);
    if (platform.cell_of(channel).valid())
      hop.carriers.emplace_back(platform.cell_of(channel), platform.air_cost(channel));
  }
}

Reservation::Reservation(PreparedRoute& route, double rate, double latency, const std::vector<Carrier>& carriers)
    : route_(&route), rate_(rate), circuit_latency_(latency), is_circuit_(true), hops_(route.limited.empty() ? 0 : 1) {
  if (hops_.empty()) return;
  hops_[0].channel = route.limited[0];
  hops_[0].carriers.assign(carriers.begin(), carriers.end());
}

void Reservation::Hop::finish() { owner->finish(*this); }
void Reservation::Hop::end_in_simgrid() { owner->agenda_.release(end); }

ReservedFlows::ReservedFlows(const Platform& platform, Links& links, Agenda& agenda, SimGridSolver* simgrid,
                             Observer& observer, TransferSent sent)
    : platform_(platform),
      links_(links),
      agenda_(agenda),
      simgrid_(simgrid),
      observer_(observer),
      reports_sending_(observer.wishes().work),
      sent_(sent) {}

void ReservedFlows::start(Transfer& transfer) {
  if (traffic_.empty()) traffic_.resize(2 * platform_.links.size());
  transfer.state = Transfer::State::in_reservation;
  transfer.place = 0;
  if (simgrid_ != nullptr && !transfer.reservation->hops_.empty()) ++simgrid_flows_;
  join(transfer, 0);
}

void ReservedFlows::join(Transfer& transfer, std::uint32_t index) {
  if (index == transfer.reservation->hops_.size()) return sent_(transfer, TransferEnd::arrived);
  Hop& hop = transfer.reservation->hops_[index];
  hop.owner = this;
  hop.reservation = transfer.reservation;
  transfer.place = index;
  transfer.unsent = transfer.size;
  const bool was_idle = hop.transfers.empty();
  hop.queued_bytes = was_idle ? transfer.size : hop.queued_bytes + transfer.size;
  hop.transfers.push_back(transfer);
  if (was_idle) begin_first(hop);
}

void ReservedFlows::begin_first(Hop& hop) {
  line_up(hop);
  if (simgrid_ != nullptr) {
    hop.work = simgrid_->add_reserved_flow(hop.channel, hop.reservation->rate_, hop.reservation->is_circuit_,
                                           Call::to<&Hop::end_in_simgrid>(&hop));
  }
  set_rate(hop);
  spread_change(hop);
}

/// Has the hop counted as sending what is unsent of its first transfer.
void ReservedFlows::line_up(Hop& hop) {
  const Reservation& reservation = *hop.reservation;
  line_for(hop).push_back(hop);
  count(hop, +1);
  if (!reports_sending_) return;
  const Transfer& transfer = hop.transfers.front();
  Route channels = reservation.is_circuit_ ? *reservation.route_->channels : Route();
  for (const auto& [channel, part] : hop.carriers) {
    if (!reservation.is_circuit_ && !platform_.is_cell(channel)) channels.push_back(channel);
  }
  observer_.sending_began({agenda_.now(), &transfer, channels, transfer.unsent, &reservation, reservation.rate_,
                           reservation.is_circuit_, reservation.is_leftover_});
}

Line<Reservation::Hop>& ReservedFlows::line_for(const Hop& hop) {
  if (hop.reservation->is_leftover_) return sending_leftovers_;
  const auto is_traced = [&](const Reservation::Carrier& carrier) {
    return !platform_.type_of(carrier.first).trace.empty();
  };
  if (!hop.reservation->route_->delay_varies || std::ranges::none_of(hop.carriers, is_traced)) return sending_;
  return std::any_of(hop.carriers.begin() + 1, hop.carriers.end(), is_traced) ? sending_through_traced_
                                                                              : sending_traced_[hop.channel];
}

void ReservedFlows::count(const Hop& hop, int sign) {
  const Reservation& reservation = *hop.reservation;
  for (const auto& [channel, part] : hop.carriers) {
    Amount& bits = reservation.is_leftover_ ? traffic_[channel].leftover : traffic_[channel].reserved;
    bits += sign * bandwidth_amount(reservation.rate_ * part);
  }
}

/// Lets leftovers, and the shared flows beside them, follow a hop that has begun or ended.
void ReservedFlows::spread_change(const Hop& hop) {
  for (const auto& [channel, part] : hop.carriers) {
    const Amount leftover = traffic_[channel].leftover;
    if (leftover > 0 || hop.reservation->is_leftover_) links_.set_leftovers(channel, leftover);
  }
}

void ReservedFlows::give_up(Reservation& reservation) {
  SmallVector<Hop*, 4> sending;
  for (Hop& hop : reservation.hops_) {
    if (hop.transfers.empty()) continue;
    sending.push_back(&hop);
    Transfer& transfer = hop.transfers.front();
    transfer.unsent = unsent_of_first(hop);
    hop.since = agenda_.now();
    if (reports_sending_) observer_.sending_stopped(agenda_.now(), &transfer, transfer.unsent);
    count(hop, -1);
    hop.leave_line();
  }
  reservation.is_leftover_ = true;
  for (Hop* hop : sending) line_up(*hop);
  for (const Hop* hop : sending) spread_change(*hop);
}

/// The part of their rates that a channel's leftovers get.
double ReservedFlows::share_for_leftovers(ChannelId channel) const {
  const Link& link = platform_.links[Platform::link_of(channel)];
  const Fabric* fabric = link.role == Link::Role::cable ? &platform_.fabrics[link.from] : nullptr;
  double capacity = 8 * links_.rate(channel);
  if (fabric != nullptr && fabric->has_circuits())
    capacity = 8 * fabric->circuit_rate() * static_cast<double>(fabric->slots * fabric->type->stdm->lanes);
  const Traffic& traffic = traffic_[channel];
  const double left = capacity - static_cast<double>(traffic.reserved) * links_.reservation_scale(channel);
  const auto wanted = static_cast<double>(traffic.leftover);
  if (left >= wanted * (1 - 1e-9)) return 1;
  return left > 1e-5 * capacity ? left / wanted : 0;  // less is only what rounding to whole bits has left
}

double ReservedFlows::rate_of(const Reservation& reservation, const Hop& hop) const {
  if (!reservation.is_leftover_ && !reservation.route_->delay_varies) return reservation.rate_;
  double least = 1;
  for (const auto& [channel, part] : hop.carriers) {
    const ChannelId cell = platform_.cell_of(channel);
    double share = links_.reservation_scale(channel);
    if (reservation.is_leftover_)
      share = cell.valid() ? share * share_for_leftovers(cell) : share_for_leftovers(channel);
    least = std::min(least, share);
  }
  return reservation.rate_ * least;
}

void ReservedFlows::set_rate(Hop& hop) {
  const double unsent = hop.transfers.front().unsent;
  const Call finish = Call::to<&Hop::finish>(&hop);
  hop.rate = rate_of(*hop.reservation, hop);
  hop.since = agenda_.now();
  if (simgrid_ == nullptr || unsent == 0) {
    hop.end = agenda_.after(unsent == 0 ? 0 : unsent / hop.rate, Phase::ends, finish);
  } else {
    hop.end = agenda_.hold(Phase::ends, finish);
    simgrid_->set(hop.work, {1, infinity, hop.rate / hop.reservation->rate_}, unsent);
  }
}

double ReservedFlows::unsent_of_first(const Hop& hop) const {
  if (simgrid_ != nullptr) return simgrid_->left(hop.work);
  return std::max(0.0, hop.transfers.front().unsent - (agenda_.now() - hop.since) * hop.rate);
}

void ReservedFlows::end_first(Hop& hop, double unsent) {
  Transfer& transfer = hop.transfers.front();
  for (const auto& [channel, part] : hop.carriers) traffic_[channel].carried += (transfer.size - unsent) * part;
  if (reports_sending_) observer_.sending_stopped(agenda_.now(), &transfer, unsent);
  if (simgrid_ != nullptr) simgrid_->remove(hop.work);
  transfer.leave_line();
  hop.leave_line();
  count(hop, -1);
  hop.queued_bytes -= transfer.size;
  hop.transfers.empty() ? spread_change(hop) : begin_first(hop);
}

void ReservedFlows::finish(Hop& hop) {
  Transfer& transfer = hop.transfers.front();
  end_first(hop, 0);
  join(transfer, transfer.place + 1);
}

double ReservedFlows::cancel(Transfer& transfer) {
  std::vector<Hop>& hops = transfer.reservation->hops_;
  Hop& hop = hops[transfer.place];
  if (&hop.transfers.front() != &transfer) {
    transfer.leave_line();
    hop.queued_bytes -= transfer.size;
    return transfer.size;
  }
  const double unsent = unsent_of_first(hop);
  agenda_.cancel(hop.end);
  end_first(hop, unsent);
  return &hop == &hops.back() ? unsent : transfer.size;
}

void ReservedFlows::follow_change(Hop& hop) {
  if (hop.rate == rate_of(*hop.reservation, hop) || agenda_.is_due(hop.end)) return;
  hop.transfers.front().unsent = unsent_of_first(hop);
  agenda_.cancel(hop.end);
  set_rate(hop);
}

void ReservedFlows::refresh(ChannelId channel) {
  if (const auto hops = sending_traced_.find(channel); hops != sending_traced_.end()) {
    for (Hop& hop : hops->second) follow_change(hop);
  }
  if (!platform_.type_of(channel).trace.empty()) {
    for (Hop& hop : sending_through_traced_) follow_change(hop);
  }
  if (traffic_.empty() || traffic_[channel].leftover == 0) return;
  for (Hop& hop : sending_leftovers_) follow_change(hop);
}

ChannelId ReservedFlows::first_needed(const Transfer& transfer) {
  if (transfer.reservation == nullptr || transfer.place == 0) return {};
  return transfer.route->limited[transfer.place];
}

double ReservedFlows::forecast(const Reservation& reservation, double bytes, double start) const {
  double time = start;
  double ahead = 0;  // on this hop, or still to come to it
  for (const Hop& hop : reservation.hops_) {
    double sent = 0;
    if (!hop.transfers.empty()) {
      ahead += hop.queued_bytes;
      sent = hop.transfers.front().size - unsent_of_first(hop);
    }
    const double rate = rate_of(reservation, hop);
    if (ahead > sent) time = std::max(time, agenda_.now() + (ahead - sent) / rate);
    if (bytes > 0) time += bytes / rate;
  }
  return time;
}

bool ReservedFlows::is_stalled() const {
  const auto any_stands = [](const Line<Hop>& hops) {
    return std::ranges::any_of(hops, [](const Hop& hop) { return hop.rate == 0; });
  };
  return any_stands(sending_leftovers_) || any_stands(sending_through_traced_) ||
         std::ranges::any_of(sending_traced_, [&](const auto& entry) { return any_stands(entry.second); });
}

void ReservedFlows::add_carried(std::vector<double>& channel_bytes) const {
  for (std::size_t channel = 0; channel < traffic_.size(); ++channel)
    channel_bytes[channel] += traffic_[channel].carried;
  const auto add_progress = [&](const Line<Hop>& hops) {
    for (const Hop& hop : hops) {
      const double sent = hop.transfers.front().size - unsent_of_first(hop);
      for (const auto& [channel, part] : hop.carriers) channel_bytes[channel] += sent * part;
    }
  };
  add_progress(sending_);
  add_progress(sending_leftovers_);
  add_progress(sending_through_traced_);
  for (const auto& [channel, hops] : sending_traced_) add_progress(hops);
}

}  // namespace kumosim
