#include "model/offered_load.hpp"

#include <algorithm>
#include <cmath>

namespace kumosim {
namespace {

/// The chance that a newcomer finds all servers busy.
double erlang_c(std::size_t servers, double load) {
  const double erlangs = load * static_cast<double>(servers);
  double blocking = 1;
  for (std::size_t count = 1; count <= servers; ++count)
    blocking = erlangs * blocking / (static_cast<double>(count) + erlangs * blocking);
  return blocking / (1 - load * (1 - blocking));
}

}  // namespace

Queueing OfferedLoad::queueing(double run_share) const {
  constexpr double most_servers = 4096;  // with more, hardly anybody waits
  const double waited_for = of_others + (own_is_steady ? 0 : own);
  Queueing result;
  result.has_others = of_others > 0 || presence > 0;
  result.stretch = std::max(1.0, presence + run_share);
  if (of_others + own > 1 + load_rounding || waited_for > 1 - load_rounding) {
    result.overload = std::max(1.0, of_others + own);
  } else if (waited_for > 0) {
    const double servers = std::clamp(std::floor(1 / run_share + load_rounding), 1.0, most_servers);
    result.stretch *= 1 + erlang_c(static_cast<std::size_t>(servers), waited_for) / (servers * (1 - waited_for));
  }
  return result;
}

double pace_of(const InvocationPlan& plan, const ServingPlan& serving, double response_time) {
  const auto replicas = static_cast<double>(serving.replicas);
  if (plan.rate() > 0) return plan.rate() / replicas;
  if (response_time == 0) return 0;
  const bool is_closed = plan.kind == InvocationPlan::Kind::closed_loop;
  const auto callers = static_cast<double>(is_closed ? std::min(plan.clients, plan.count) : plan.most_arrivals());
  const double cycle = response_time + (is_closed ? plan.gap.mean() : 0);
  return std::min(callers / replicas / cycle, static_cast<double>(serving.workers) / response_time);
}

OfferedLoad Surroundings::read(Gauges gauges, double available) const {
  const auto of_others = [&](ResourceId gauge) {
    const Amount of_all = ledger_.reading(gauge);
    return of_all == 0 ? 0 : gauge_share(std::max<Amount>(0, of_all - amount_of(held_, gauge)));
  };
  return {of_others(gauges.load) / available, of_others(gauges.presence),
          gauge_share(amount_of(own_, gauges.load)) / available, own_is_steady_};
}

OfferedLoad Surroundings::load_on(DeviceId device) const { return read(ResourceIds::gauges_of(device), 1); }

double Surroundings::rate_left(ChannelId channel) const {
  const double left = unreserved(channel);
  return platform_.type_of(channel).rate() * (left > 0 ? left : 1);
}

Sending Surroundings::sending(ChannelId channel, double bytes, double more) const {
  const LinkType& link = platform_.type_of(channel);
  const double left = unreserved(channel);
  const double available = left > 0 ? left : 1;
  Sending sending{bytes / (link.rate() * available), {}};
  if (!link.fat_pipe) {
    OfferedLoad load = read(ResourceIds::gauges_of(platform_.medium_of(channel)), available);
    load.own += more / (link.rate() * available);
    sending.queueing = load.queueing();
  }
  if (left == 0) sending.queueing.overload = std::max(sending.queueing.overload, 1.0);
  return sending;
}

double Surroundings::unreserved(ChannelId channel) const {
  const ChannelId medium = platform_.medium_of(channel);
  const ResourceId resource = platform_.resources.of(medium);
  const Amount all = bandwidth_amount(platform_.type_of(medium).rate());
  const Amount left = ledger_.free(resource) + amount_of(held_, resource) - amount_of(own_, resource);
  if (left >= all) return 1;
  return fills(all - left, all) ? 0 : static_cast<double>(left) / static_cast<double>(all);
}

double free_share(const Platform& platform, const Ledger& ledger, const Ledger& empty, const Placement& placement) {
  const ResourceIds& ids = platform.resources;
  const auto unreserved = [&](ResourceId resource) {
    return static_cast<double>(ledger.free(resource)) / static_cast<double>(empty.free(resource));
  };
  double least = 1;
  for (const Claim& claim : placement.claims) {
    if (ids.is_slot_word(claim.resource)) continue;
    const bool is_gauge = ResourceIds::is_gauge(claim.resource);
    const DeviceId device = is_gauge ? ResourceIds::gauged_device(claim.resource) : ids.device(claim.resource);
    const ChannelId channel = is_gauge ? ResourceIds::gauged_channel(claim.resource) : ids.channel(claim.resource);
    if (channel.valid()) {
      const double busy = is_gauge ? ledger.busy_share(ResourceIds::gauges_of(channel)) : 0;
      least = std::min(least, unreserved(ids.of(channel)) - busy);
    } else if (platform.type_of(device).sharing == Sharing::reserved) {
      least = std::min(least, unreserved(claim.resource));
    }
  }
  for (const Replica& replica : placement.replicas) {
    for (const Binding& binding : replica.bindings) {
      if (binding.device.valid())
        least = std::min(least, 1 - ledger.busy_share(ResourceIds::gauges_of(binding.device)));
    }
  }
  return std::max(0.0, least);
}

}  // namespace kumosim
