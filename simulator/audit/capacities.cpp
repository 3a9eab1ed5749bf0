#include "audit/capacities.hpp"

#include <algorithm>

namespace kumosim::audit {

Capacities::Capacities(const Evidence& evidence) : evidence_(evidence), channels_(2 * evidence.platform.links.size()) {
  for (std::size_t index = 0; index < channels_.size(); ++index) {
    const ChannelId channel(index);
    const LinkType& type = evidence.platform.type_of(channel);
    if (type.rate() == infinity) continue;
    channels_[channel].rate = type.rate();
    channels_[channel].highest_rate = type.rate();
    channels_[channel].in_window = evidence.over_window();
    update(0, channel);
    for (const LinkChange& change : type.trace) {
      channels_[channel].highest_rate = std::max(channels_[channel].highest_rate, change.bandwidth * type.efficiency);
      if (change.bandwidth >= 0) changes_.push_back({change.time, change.bandwidth * type.efficiency, channel});
    }
  }
  std::ranges::stable_sort(changes_, {}, &Change::time);
}

void Capacities::update(double time, ChannelId id) {
  Channel& channel = channels_[id];
  const double reserved = static_cast<double>(evidence_.in_service[evidence_.platform.resources.of(id)]) / 8;
  if (evidence_.platform.cell_of(id).valid()) {
    // What is taken of a station is counted in its cell, as air time.
    channel.unreserved.set(time, channel.rate);
    channel.reservation.set(time, std::min(1.0, channel.rate / evidence_.platform.type_of(id).rate()));
  } else {
    channel.unreserved.set(time, std::max(0.0, channel.rate - reserved - channel.sending_leftovers));
    channel.reservation.set(time, reserved > channel.rate ? channel.rate / reserved : 1);
  }
  const double left = std::max(0.0, channel.rate - channel.sending * channel.reservation.level());
  channel.leftover.set(time, left >= channel.sending_leftovers ? 1 : left / channel.sending_leftovers);
  channel.in_window.set(time, channel.rate);
}

void Capacities::add_sender(double time, ChannelId channel, double rate, bool is_leftover) {
  double& sum = is_leftover ? channels_[channel].sending_leftovers : channels_[channel].sending;
  sum = sum + rate > 1e-9 * sum ? sum + rate : 0;
  update(time, channel);
  const Platform& platform = evidence_.platform;
  const ChannelId cell = platform.cell_of(channel);
  if (cell.valid())
    add_sender(time, cell, rate * platform.type_of(cell).rate() / platform.type_of(channel).rate(), is_leftover);
}

void Capacities::apply_next_change() {
  const Change& change = changes_[next_];
  ++next_;
  channels_[change.channel].rate = change.rate;
  update(change.time, change.channel);
}

}  // namespace kumosim::audit
