#include "engine/resources/links.hpp"

#include <algorithm>

namespace kumosim {

Links::Links(const Platform& platform, Agenda& agenda, std::function<void(ChannelId)> changed)
    : platform_(platform), agenda_(agenda), changed_(std::move(changed)), reserved_(2 * platform.links.size()) {
  for (std::size_t index = 0; index < platform.links.size(); ++index) {
    const LinkId link(index);
    const LinkType* type = platform.links[link].type;
    if (type->trace.empty()) continue;
    const auto [trace, is_new] = traces_.try_emplace(type, Trace{type->rate(), type->latency, {}});
    trace->second.links.push_back(link);
    if (is_new) agenda.in_background(type->trace[0].time, Phase::failures, Call::to<&Links::follow_trace>(this, link));
  }
}

void Links::follow_trace(LinkId link) {
  const LinkType& type = *platform_.links[link].type;
  Trace& trace = traces_.at(&type);
  const LinkChange& change = type.trace[trace.next];
  ++trace.next;
  if (change.bandwidth >= 0) trace.rate = change.bandwidth * type.efficiency;
  if (change.latency >= 0) trace.latency = change.latency;
  for (const LinkId id : trace.links) {
    changed_(platform_.channel(id, true));
    changed_(platform_.channel(id, false));
  }
  if (trace.next == type.trace.size()) return;
  agenda_.in_background(type.trace[trace.next].time, Phase::failures, Call::to<&Links::follow_trace>(this, link));
}

void Links::reserve(const Claims& claims, int sign) {
  for (const Claim& claim : claims) {
    const ChannelId channel = platform_.resources.channel(claim.resource);
    if (!channel.valid()) continue;
    reserved_[channel].by_deployments += sign * claim.amount;
    changed_(channel);
  }
}

void Links::set_leftovers(ChannelId channel, Amount bits) {
  reserved_[channel].by_leftovers = bits;
  changed_(channel);
}

double Links::rate(ChannelId channel) const {
  const LinkType& type = platform_.type_of(channel);
  return type.trace.empty() ? type.rate() : traces_.at(&type).rate;
}

double Links::unreserved(ChannelId channel) const {
  if (platform_.cell_of(channel).valid()) return rate(channel);  // what is reserved is missing from its cell
  const Amount reserved = reserved_[channel].by_deployments + reserved_[channel].by_leftovers;
  if (fills(reserved, bandwidth_amount(rate(channel)))) return 0;
  return rate(channel) - static_cast<double>(reserved) / 8;
}

bool Links::is_booked_out(ChannelId channel) const {
  return fills(reserved_[channel].by_deployments, bandwidth_amount(platform_.type_of(channel).rate()));
}

double Links::reservation_scale(ChannelId channel) const {
  // A station's reservations hold air time, which carries less when its rate falls.
  if (platform_.cell_of(channel).valid()) return std::min(1.0, rate(channel) / platform_.type_of(channel).rate());
  const Amount reserved = reserved_[channel].by_deployments;
  if (reserved <= bandwidth_amount(rate(channel))) return 1;
  return rate(channel) * 8 / static_cast<double>(reserved);
}

double Links::latency(const Route& route) const {
  double latency = 0;
  for (const ChannelId channel : route) {
    const LinkType& type = platform_.type_of(channel);
    latency += type.trace.empty() ? type.latency : traces_.at(&type).latency;
  }
  return latency;
}

double Links::stage_delay(const Route& route, double size) const {
  double delay = 0;
  for (const ChannelId channel : route) delay += platform_.type_of(channel).stage_delay(size);
  return delay;
}

double Links::next_change() const {
  double first = infinity;
  for (const auto& [type, trace] : traces_) {
    if (trace.next < type->trace.size()) first = std::min(first, type->trace[trace.next].time);
  }
  return first;
}

}  // namespace kumosim
