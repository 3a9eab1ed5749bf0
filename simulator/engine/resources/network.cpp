#include "engine/resources/network.hpp"

namespace kumosim {
namespace {

std::vector<double> nominal_rates(const Platform& platform) {
  std::vector<double> rates;
  for (const Link& link : platform.links) rates.insert(rates.end(), 2, link.type->rate());
  return rates;
}

}  // namespace

Network::Network(const Platform& platform, const Health& health, Agenda& agenda, bool shortcuts, bool tracks_progress)
    : platform_(platform),
      health_(health),
      agenda_(agenda),
      sharing_(agenda, nominal_rates(platform), shortcuts),
      reserved_(2 * platform.links.size()),
      tracks_progress_(tracks_progress) {
  for (std::size_t link = 0; link < platform.links.size(); ++link) {
    const LinkType* type = platform.links[link].type;
    if (type->trace.empty()) continue;
    const auto [traced, is_new] = traced_.try_emplace(type, Traced{type->rate(), type->latency, {}});
    traced->second.links.emplace_back(link);
    if (is_new) agenda.at(type->trace[0].time, Call::to<&Network::follow_trace>(this, link));
  }
}

void Network::follow_trace(std::uint64_t link) {
  const LinkType& type = *platform_.links[link].type;
  Traced& traced = traced_.at(&type);
  const LinkChange& change = type.trace[traced.next++];
  if (change.bandwidth >= 0) traced.rate = change.bandwidth * type.efficiency;
  if (change.latency >= 0) traced.latency = change.latency;
  for (const LinkId id : traced.links) refresh(id);
  if (traced.next < type.trace.size())
    agenda_.at(type.trace[traced.next].time, Call::to<&Network::follow_trace>(this, link));
}

double Network::rate_of(ChannelId channel) const {
  const LinkType& type = platform_.type_of(channel);
  if (!health_.up(Platform::link_of(channel))) return 0;
  return type.trace.empty() ? type.rate() : traced_.at(&type).rate;
}

double Network::delay_of(const Route& route, double size) const {
  double delay = 0;
  for (const ChannelId channel : route) {
    const LinkType& type = platform_.type_of(channel);
    delay += (type.trace.empty() ? type.latency : traced_.at(&type).latency) + type.stage_delay(size);
  }
  return delay;
}

void Network::refresh(ChannelId channel) {
  const double rate = rate_of(channel);
  const bool all_reserved = reserved_[channel] > 0 && reserved_[channel] >= bandwidth_amount(rate);
  sharing_.set_capacity(channel, all_reserved ? 0 : rate - static_cast<double>(reserved_[channel]) / 8);
}

void Network::refresh(LinkId link) {
  refresh(platform_.channel(link, true));
  refresh(platform_.channel(link, false));
}

void Network::reserve(const Claims& claims, int sign) {
  for (const Claim& claim : claims) {
    const ChannelId channel = platform_.resources.channel(claim.resource);
    if (!channel.valid()) continue;
    reserved_[channel] += sign * claim.amount;
    refresh(channel);
  }
}

Network::Way& Network::way(std::span<const ChannelId> route) {
  const auto [entry, is_new] = ways_.try_emplace(Route(route.begin(), route.end()));
  Way& way = entry->second;
  for (std::size_t hop = 0; is_new && hop < route.size(); ++hop) {
    const LinkType& type = platform_.type_of(route[hop]);
    if (type.rate() != infinity) way.path.channels.push_back(route[hop]);
    way.latency += type.latency;
    if (!type.trace.empty() || !type.stages.empty()) way.varying = &entry->first;
  }
  return way;
}

void Network::send(Way& way, Pipe& pipe, double size, const Call& done) {
  const auto& channels = way.path.channels;
  pipe.free_at.resize(pipe.is_circuit ? 1 : channels.size());
  double time = agenda_.now();
  double start = time;
  for (std::size_t hop = 0; hop < std::max(channels.size(), pipe.free_at.size()); ++hop) {
    if (hop < pipe.free_at.size()) {
      // When a traced link falls below what is reserved on it, each reservation shrinks in proportion.
      const bool may_shrink = !pipe.is_circuit && way.varying != nullptr && reserved_[channels[hop]] > 0;
      const double rate =
          pipe.rate *
          (may_shrink ? std::min(1.0, rate_of(channels[hop]) * 8 / static_cast<double>(reserved_[channels[hop]])) : 1);
      if (rate <= 0)
        return agenda_.at(agenda_.now(), {done.function, done.object, done.tag | BandwidthSharing::failed});
      start = std::max(time, pipe.free_at[hop]);
      pipe.free_at[hop] = time = start + size / rate;
    }
    if (tracks_progress_ && hop < channels.size()) stretches_.push_back({channels[hop], start, time, size});
  }
  way.path.bytes += size;
  const auto over = [&](const Stretch& stretch) { return stretch.end <= agenda_.now(); };
  if (stretches_.size() + 8 > stretches_.capacity() && std::erase_if(stretches_, over) < stretches_.size())
    stretches_.reserve(2 * stretches_.capacity());
  agenda_.at(time + (pipe.is_circuit          ? pipe.latency
                     : way.varying != nullptr ? delay_of(*way.varying, size)
                                              : way.latency),
             done);
}

std::vector<double> Network::carried() {
  std::vector<double> bytes(reserved_.size());
  for (const auto& [route, way] : ways_) {
    for (const ChannelId channel : way.path.channels) bytes[channel] += way.path.bytes;
  }
  sharing_.add_progress(bytes);
  for (const Stretch& stretch : stretches_) {
    if (stretch.end > agenda_.now() && stretch.size > 0)
      bytes[stretch.channel] -=
          stretch.size * std::min(1.0, (stretch.end - agenda_.now()) / (stretch.end - stretch.start));
  }
  return bytes;
}

}  // namespace kumosim
