#include "engine/resources/reserved_flows.hpp"

#include <algorithm>

namespace kumosim {

Reservation::Reservation(PreparedRoute& route, double rate) : route_(&route), rate_(rate), hops_(route.limited.size()) {
  for (std::size_t hop = 0; hop < hops_.size(); ++hop) {
    hops_[hop].channel = route.limited[hop];
    hops_[hop].carriers.emplace_back(route.limited[hop], 1);
  }
}

Reservation::Reservation(PreparedRoute& route, double rate, double latency, const std::vector<Carrier>& carriers)
    : route_(&route), rate_(rate), circuit_latency_(latency), is_circuit_(true), hops_(route.limited.empty() ? 0 : 1) {
  if (hops_.empty()) return;
  hops_[0].channel = route.limited[0];
  hops_[0].carriers.assign(carriers.begin(), carriers.end());
}

void Reservation::Hop::finish() { owner->finish(*this); }

ReservedFlows::ReservedFlows(const Platform& platform, const Links& links, Agenda& agenda, Observer& observer,
                             TransferSent sent)
    : platform_(platform),
      links_(links),
      agenda_(agenda),
      observer_(observer),
      reports_sending_(observer.wishes().work),
      sent_(sent) {}

void ReservedFlows::start(Transfer& transfer) {
  if (carried_.empty()) carried_.resize(2 * platform_.links.size());
  transfer.state = Transfer::State::in_reservation;
  transfer.place = 0;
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
  const bool is_traced = !platform_.type_of(hop.channel).trace.empty();
  (is_traced ? sending_traced_[hop.channel] : sending_).push_back(hop);
  if (reports_sending_) {
    const Transfer& transfer = hop.transfers.front();
    const Reservation& reservation = *hop.reservation;
    const Route channels = reservation.is_circuit_ ? *reservation.route_->channels : Route{hop.channel};
    observer_.sending_began(
        {agenda_.now(), &transfer, channels, transfer.size, &reservation, reservation.rate_, reservation.is_circuit_});
  }
  set_rate(hop);
}

double ReservedFlows::rate_of(const Reservation& reservation, const Hop& hop) const {
  if (!reservation.route_->delay_varies) return reservation.rate_;
  return reservation.rate_ * links_.reservation_scale(hop.channel);
}

void ReservedFlows::set_rate(Hop& hop) {
  const double unsent = hop.transfers.front().unsent;
  hop.rate = rate_of(*hop.reservation, hop);
  hop.since = agenda_.now();
  hop.end = agenda_.after(unsent == 0 ? 0 : unsent / hop.rate, Phase::ends, Call::to<&Hop::finish>(&hop));
}

double ReservedFlows::unsent_of_first(const Hop& hop) const {
  return std::max(0.0, hop.transfers.front().unsent - (agenda_.now() - hop.since) * hop.rate);
}

void ReservedFlows::end_first(Hop& hop, double unsent) {
  Transfer& transfer = hop.transfers.front();
  for (const auto& [channel, part] : hop.carriers) carried_[channel] += (transfer.size - unsent) * part;
  if (reports_sending_) observer_.sending_stopped(agenda_.now(), &transfer, unsent);
  transfer.leave_line();
  hop.leave_line();
  hop.queued_bytes -= transfer.size;
  if (!hop.transfers.empty()) begin_first(hop);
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

void ReservedFlows::refresh(ChannelId channel) {
  const auto hops = sending_traced_.find(channel);
  if (hops == sending_traced_.end()) return;
  for (Hop& hop : hops->second) {
    if (hop.rate == rate_of(*hop.reservation, hop) || agenda_.is_due(hop.end)) continue;
    hop.transfers.front().unsent = unsent_of_first(hop);
    agenda_.cancel(hop.end);
    set_rate(hop);
  }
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
  return std::ranges::any_of(sending_traced_, [](const auto& entry) {
    return std::ranges::any_of(entry.second, [](const Hop& hop) { return hop.rate == 0; });
  });
}

void ReservedFlows::add_carried(std::vector<double>& channel_bytes) const {
  for (std::size_t channel = 0; channel < carried_.size(); ++channel) channel_bytes[channel] += carried_[channel];
  const auto add_progress = [&](const Line<Hop>& hops) {
    for (const Hop& hop : hops) {
      const double sent = hop.transfers.front().size - unsent_of_first(hop);
      for (const auto& [channel, part] : hop.carriers) channel_bytes[channel] += sent * part;
    }
  };
  add_progress(sending_);
  for (const auto& [channel, hops] : sending_traced_) add_progress(hops);
}

}  // namespace kumosim
