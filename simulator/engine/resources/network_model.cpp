#include "engine/resources/network_model.hpp"

#include <algorithm>

#include "model/router.hpp"
#include "model/tcp.hpp"

namespace kumosim {

void Transfer::connect() { network->send_shared(*this); }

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
      simgrid_(platform, links_, agenda),
      shared_(platform, links_, agenda, simgrid_, shortcuts, TransferSent::to<&NetworkModel::shared_sent>(this)),
      reserved_(platform, links_, agenda, shortcuts ? nullptr : &simgrid_, observer,
                TransferSent::to<&NetworkModel::sent>(this)) {}

void NetworkModel::refresh(ChannelId channel) {
  shared_.refresh(channel);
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
  const std::size_t links = prepared.limited.size();
  for (const ChannelId channel : route) {
    const ChannelId cell = platform_.cell_of(channel);
    if (cell.valid()) prepared.limited.push_back(cell);
    const bool is_crossed_twice = platform_.type_of(channel).half_duplex && std::ranges::count(route, channel) > 1;
    prepared.is_plain &= !cell.valid() && !is_crossed_twice;
  }
  if (prepared.limited.size() > links + 2) {
    throw InputError({}, "a route through " + name_of(platform_, Platform::link_of(prepared.limited[links + 1])) +
                             " takes Wi-Fi three times; only its first and last hops can");
  }
  if (platform_.network == Network::tcp && !route.empty()) prepare_for_tcp(prepared);
  return prepared;
}

void NetworkModel::prepare_for_tcp(PreparedRoute& route) const {
  route.is_plain = false;
  route.tcp = std::make_unique<PreparedRoute::Tcp>();
  PreparedRoute::Tcp& tcp = *route.tcp;
  tcp.there.assign(route.limited.begin(), route.limited.end());
  for (const ChannelId channel : way_back(platform_, *route.channels)) {
    if (platform_.is_weighed(channel)) tcp.back.push_back(channel);
  }
  tcp.footprint = tcp.there;
  tcp.footprint.insert(tcp.footprint.end(), tcp.back.begin(), tcp.back.end());
  for (const ChannelId channel : *route.channels) {
    const LinkType& type = platform_.type_of(channel);
    if (type.rate() == infinity && !type.trace.empty()) tcp.footprint.push_back(channel);
  }
  const auto is_fat_pipe = [&](ChannelId channel) { return platform_.type_of(channel).fat_pipe; };
  route.weighs_singly = std::ranges::any_of(tcp.footprint, is_fat_pipe);
  if (tcp.there.empty()) tcp.there.push_back(route.channels->front());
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

Transfer* NetworkModel::start(PreparedRoute& route, double bytes, const Completion<TransferEnd>& done) {
  Transfer& transfer = new_transfer(route, nullptr, bytes, done);
  if (route.tcp) {
    transfer.state = Transfer::State::connecting;
    transfer.arrival = agenda_.after(connecting_time(route), Phase::ends, Call::to<&Transfer::connect>(&transfer));
  } else {
    send_shared(transfer);
  }
  return &transfer;
}

double NetworkModel::connecting_time(const PreparedRoute& route) const {
  return route.tcp ? tcp::latency_factor * links_.latency(*route.channels) : 0;
}

void NetworkModel::send_shared(Transfer& transfer) {
  const PreparedRoute& route = *transfer.route;
  const bool is_bounded = !route.limited.empty() || connecting_time(route) > 0;  // by TCP's window
  if (!is_bounded || transfer.size <= 0) return sent(transfer, TransferEnd::arrived);
  if (reports_sending_) observer_.sending_began({agenda_.now(), &transfer, *route.channels, transfer.size});
  shared_.start(transfer);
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
  const bool has_paid_latency = route.tcp && reservation == nullptr;
  if (!route.delay_varies) return has_paid_latency ? 0 : route.latency;
  return (has_paid_latency ? 0 : links_.latency(*route.channels)) + links_.stage_delay(*route.channels, bytes);
}

double NetworkModel::cancel(Transfer* transfer) {
  double left = 0;
  if (is_sent(transfer)) {
    agenda_.cancel(transfer->arrival);
  } else if (transfer->state == Transfer::State::connecting) {
    agenda_.cancel(transfer->arrival);
    left = transfer->size;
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
  if (route.tcp) sending = std::max(sending, bytes / tcp::window_limit(route.latency)) / tcp::bandwidth_factor;
  return start + connecting_time(route) + sending + delay(route, nullptr, bytes);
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
