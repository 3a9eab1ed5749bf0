#include "engine/resources/network_model.hpp"

#include <algorithm>

namespace kumosim {
namespace {

std::vector<double> stated_rates(const Platform& platform) {
  std::vector<double> rates;
  for (const Link& link : platform.links) rates.insert(rates.end(), 2, link.type->rate());
  return rates;
}

}  // namespace

void Transfer::arrive() {
  done(end);
  network->transfers_.give_back(*this);
}

void Transfer::prefetch_next(int depth) const {
  if (state == State::sent) return done.prefetch_object(depth);
  network->prefetch_route(route, depth);
}

NetworkModel::NetworkModel(const Platform& platform, Agenda& agenda, Observer& observer, bool shortcuts)
    : platform_(platform),
      agenda_(agenda),
      observer_(observer),
      reports_sending_(observer.wishes().work),
      links_(platform, agenda, [this](ChannelId channel) { refresh(channel); }),
      shared_(agenda, stated_rates(platform), shortcuts, TransferSent::to<&NetworkModel::shared_sent>(this)),
      reserved_(platform, links_, agenda, observer, TransferSent::to<&NetworkModel::sent>(this)) {}

void NetworkModel::refresh(ChannelId channel) {
  shared_.set_capacity(channel, links_.unreserved(channel), links_.is_booked_out(channel));
  reserved_.refresh(channel);
}

PreparedRoute& NetworkModel::prepare(const Route& route) {
  const auto [entry, is_new] = routes_.try_emplace(route);
  PreparedRoute& prepared = entry->second;
  if (!is_new) return prepared;
  prepared.channels = &entry->first;
  for (const ChannelId channel : route) {
    const LinkType& type = platform_.type_of(channel);
    if (type.rate() != infinity) prepared.limited.push_back(channel);
    prepared.latency += type.latency;
    prepared.delay_varies |= !type.trace.empty() || !type.stages.empty();
  }
  return prepared;
}

Transfer& NetworkModel::new_transfer(PreparedRoute& route, Reservation* reservation, double bytes,
                                     const Completion<TransferEnd>& done) {
  Transfer& transfer = transfers_.take();
  transfer.network = this;
  transfer.route = &route;
  transfer.reservation = reservation;
  transfer.size = bytes;
  transfer.done = done;
  return transfer;
}

Transfer* NetworkModel::start(PreparedRoute& route, double bytes, const Completion<TransferEnd>& done, bool in_bulk) {
  Transfer& transfer = new_transfer(route, nullptr, bytes, done);
  if (route.limited.empty() || bytes <= 0) {
    sent(transfer, TransferEnd::arrived);
    return &transfer;
  }
  if (reports_sending_) observer_.sending_began({agenda_.now(), &transfer, *route.channels, bytes});
  shared_.start(transfer, in_bulk);
  return &transfer;
}

Transfer* NetworkModel::start(Reservation& reservation, double bytes, const Completion<TransferEnd>& done) {
  Transfer& transfer = new_transfer(reservation.route(), &reservation, bytes, done);
  reserved_.start(transfer);
  return &transfer;
}

void NetworkModel::shared_sent(Transfer& transfer, TransferEnd end) {
  if (reports_sending_) observer_.sending_stopped(agenda_.now(), &transfer, transfer.unsent);
  sent(transfer, end);
}

void NetworkModel::sent(Transfer& transfer, TransferEnd end) {
  transfer.state = Transfer::State::sent;
  transfer.end = end;
  const double wait = end == TransferEnd::arrived ? delay(*transfer.route, transfer.reservation, transfer.size) : 0;
  transfer.arrival = agenda_.after(wait, Phase::ends, Call::to<&Transfer::arrive>(&transfer));
}

double NetworkModel::delay(const PreparedRoute& route, const Reservation* reservation, double bytes) const {
  if (reservation != nullptr && reservation->is_circuit()) return reservation->circuit_latency();
  return route.delay_varies ? links_.delay(*route.channels, bytes) : route.latency;
}

double NetworkModel::cancel(Transfer* transfer) {
  double left = 0;
  if (is_sent(transfer)) {
    agenda_.cancel(transfer->arrival);
  } else if (transfer->reservation != nullptr) {
    left = reserved_.cancel(*transfer);
  } else {
    left = shared_.cancel(*transfer);
    if (reports_sending_) observer_.sending_stopped(agenda_.now(), transfer, left);
  }
  transfers_.give_back(*transfer);
  return left;
}

bool NetworkModel::has_left(const Transfer* transfer) {
  return is_sent(transfer) || ReservedFlows::first_needed(*transfer).valid();
}

bool NetworkModel::is_cut(const Transfer* transfer, const Health& health) {
  const Route& route = *transfer->route->channels;
  const ChannelId first = ReservedFlows::first_needed(*transfer);
  const auto from = first.valid() ? std::ranges::find(route, first) : route.begin();
  return !std::all_of(from, route.end(), [&](ChannelId channel) { return health.up(Platform::link_of(channel)); });
}

double NetworkModel::forecast(const PreparedRoute& route, double bytes, double start) const {
  double sending = 0;
  for (const ChannelId channel : route.limited) {
    if (bytes <= 0) break;
    const ChannelLoad load = shared_.load_of(channel);
    const double left_to_others = std::max(0.0, load.bytes - load.capacity * (start - agenda_.now()));
    // Each of the others takes an equal share until it ends, or this one does.
    const double alongside = std::min(static_cast<double>(load.transfers) * bytes, left_to_others);
    sending = std::max(sending, (bytes + alongside) / load.capacity);
  }
  return start + sending + delay(route, nullptr, bytes);
}

double NetworkModel::forecast(const Reservation& reservation, double bytes, double start) const {
  return reserved_.forecast(reservation, bytes, start) + delay(reservation.route(), &reservation, bytes);
}

void NetworkModel::measure(Usage& usage) {
  usage.channel_bytes.assign(2 * platform_.links.size(), 0);
  for (const auto& [channels, route] : routes_) {
    for (const ChannelId channel : route.limited) usage.channel_bytes[channel] += route.shared_bytes;
  }
  shared_.add_progress(usage.channel_bytes);
  reserved_.add_carried(usage.channel_bytes);
}

}  // namespace kumosim
