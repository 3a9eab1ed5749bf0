#include "engine/resources/bandwidth_sharing.hpp"

#include <unordered_map>
#include <utility>

namespace kumosim {
namespace {
constexpr double tolerance = 1 + 1e-12;
}

BandwidthSharing::BandwidthSharing(Agenda& agenda, const std::vector<double>& capacities, bool shortcuts)
    : agenda_(agenda),
      shortcuts_(shortcuts),
      channels_(capacities.size()),
      simgrid_(
          agenda, [this](ChannelId channel) { return channels_[channel].capacity; },
          [this](void* transfer) {
            leave_simgrid(*static_cast<Transfer*>(transfer));
            deliver(*static_cast<Transfer*>(transfer));
          }) {
  for (std::size_t channel = 0; channel < capacities.size(); ++channel)
    channels_[channel].capacity = capacities[channel];
}

void BandwidthSharing::start(Path& path, double size, double delay, const Call& done, bool in_bulk) {
  Transfer& transfer = transfers_.take();
  transfer = {&path, size, delay, done, 0, false};
  if (!in_bulk || !shortcuts_) return route(transfer, size);
  if (bulk_.empty()) agenda_.at_end_of_instant(Call::to<&BandwidthSharing::settle_bulk>(this));
  bulk_.push_back(&transfer);
}

void BandwidthSharing::route(Transfer& transfer, double bytes) {
  ChannelId home;
  Group* group = nullptr;
  double narrowest = infinity;
  bool meets_simgrid = !shortcuts_;
  for (const ChannelId id : transfer.path->channels) {
    const Channel& channel = channels_[id];
    meets_simgrid |= channel.simgrid_transfers > 0;
    if (channel.capacity > narrowest || (channel.capacity == narrowest && group != nullptr)) continue;
    Group* resident = nullptr;
    for (const Crossing& crossing : channel.crossings)
      resident = crossing.group->home == id ? crossing.group : resident;
    if (channel.capacity == narrowest && resident == nullptr) continue;
    narrowest = channel.capacity;
    home = id;
    group = resident;
  }
  if (narrowest <= 0) {
    transfer.done.tag |= failed;
    transfer.size -= bytes;
    transfer.delay = 0;
    return deliver(transfer);
  }
  if (meets_simgrid) return hand_over({{&transfer, bytes}});
  if (group == nullptr) group = &new_group(narrowest, home);
  group->transfers.add(agenda_.now(), bytes, &transfer);
  if (cross(*group, *transfer.path)) return retime(*group);
  std::vector<std::pair<Transfer*, double>> contending;
  dissolve(*group, contending);
  hand_over(std::move(contending));
}

BandwidthSharing::Group& BandwidthSharing::new_group(double rate, ChannelId home) {
  Group& group = groups_.take();
  group.owner = this;
  group.rate = rate;
  group.home = home;
  return group;
}

/// Returns whether every channel of the path could carry all its groups at their full rates.
bool BandwidthSharing::cross(Group& group, const Path& path) {
  bool roomy = true;
  for (const ChannelId id : path.channels) {
    Channel& channel = channels_[id];
    double load = group.rate;
    Crossing* own = nullptr;
    for (Crossing& crossing : channel.crossings) {
      load += crossing.group->rate;
      if (crossing.group == &group) own = &crossing;
    }
    if (own != nullptr) {
      ++own->transfers;
    } else {
      channel.crossings.push_back({&group, 1});
      roomy = roomy && load <= channel.capacity * tolerance;
    }
  }
  return roomy;
}

void BandwidthSharing::uncross(const Group& group, const Path& path) {
  for (const ChannelId id : path.channels) {
    auto& crossings = channels_[id].crossings;
    Crossing* own = crossings.data();
    while (own->group != &group) ++own;
    if (--own->transfers > 0) continue;
    *own = crossings.back();
    crossings.pop_back();
  }
}

void BandwidthSharing::retime(Group& group) {
  const double first_end = group.transfers.set_rate(group.rate / static_cast<double>(group.transfers.size()));
  agenda_.at(first_end, Call::to<&Group::ring>(&group, ++group.version));
}

void BandwidthSharing::finish(Group& group) {
  group.transfers.finish(agenda_.now(), [&](Transfer& transfer) {
    uncross(group, *transfer.path);
    deliver(transfer);
  });
  if (group.transfers.size() > 0) return retime(group);
  groups_.give_back(group);
}

void BandwidthSharing::deliver(Transfer& transfer) {
  transfer.path->bytes += transfer.size;
  agenda_.at(agenda_.now() + transfer.delay, transfer.done);
  transfers_.give_back(transfer);
}

void BandwidthSharing::settle_bulk() {
  const std::vector<Transfer*> transfers = std::exchange(bulk_, {});
  if (try_as_bulk(transfers)) return;
  for (Transfer* transfer : transfers) route(*transfer, transfer->size);
}

bool BandwidthSharing::try_as_bulk(const std::vector<Transfer*>& transfers) {
  std::unordered_map<std::size_t, double> users;
  for (const Transfer* transfer : transfers) {
    if (transfer->size != transfers[0]->size) return false;
    for (const ChannelId id : transfer->path->channels) ++users[id];
  }
  double rate = infinity;
  for (const auto& [id, count] : users) {
    if (!channels_[id].crossings.empty() || channels_[id].simgrid_transfers > 0 || channels_[id].capacity <= 0)
      return false;
    rate = std::min(rate, channels_[id].capacity / count);
  }
  const auto is_full = [&](ChannelId id) { return channels_[id].capacity <= users[id] * rate * tolerance; };
  if (!std::ranges::all_of(
          transfers, [&](const Transfer* transfer) { return std::ranges::any_of(transfer->path->channels, is_full); }))
    return false;
  Group& group = new_group(rate * static_cast<double>(transfers.size()), {});
  for (Transfer* transfer : transfers) {
    group.transfers.add(agenda_.now(), transfer->size, transfer);
    cross(group, *transfer->path);
  }
  retime(group);
  return true;
}

void BandwidthSharing::dissolve(Group& group, std::vector<std::pair<Transfer*, double>>& into) {
  for (const auto& entry : group.transfers.entries()) {
    uncross(group, *entry.item->path);
    into.emplace_back(entry.item, group.transfers.remaining(entry, agenda_.now()));
  }
  group.transfers.clear();
  ++group.version;
  groups_.give_back(group);
}

/// Gives SimGrid the transfers, and with them every group that they meet.
void BandwidthSharing::hand_over(std::vector<std::pair<Transfer*, double>> transfers) {
  for (std::size_t next = 0; next < transfers.size(); ++next) {
    const auto [transfer, bytes] = transfers[next];
    const auto& path = transfer->path->channels;
    for (const ChannelId id : path) {
      while (!channels_[id].crossings.empty()) dissolve(*channels_[id].crossings[0].group, transfers);
      ++channels_[id].simgrid_transfers;
    }
    transfer->handle = simgrid_.start({path.data(), path.size()}, bytes, transfer);
    transfer->in_simgrid = true;
    ++simgrid_flows_;
  }
}

void BandwidthSharing::leave_simgrid(Transfer& transfer) {
  transfer.in_simgrid = false;
  for (const ChannelId id : transfer.path->channels) --channels_[id].simgrid_transfers;
}

/// Transfers on the channel start again with what they have left. SimGrid would never lift one above its first rate.
void BandwidthSharing::set_capacity(ChannelId id, double capacity) {
  Channel& channel = channels_[id];
  if (channel.capacity == capacity) return;
  std::vector<std::pair<Transfer*, double>> restarted;
  while (!channel.crossings.empty()) dissolve(*channel.crossings[0].group, restarted);
  for (auto transfer = transfers_.all().begin(); channel.simgrid_transfers > 0; ++transfer) {
    if (!transfer->in_simgrid || std::ranges::count(transfer->path->channels, id) == 0) continue;
    restarted.emplace_back(&*transfer, simgrid_.cancel(transfer->handle));
    leave_simgrid(*transfer);
  }
  channel.capacity = capacity;
  for (const auto& [transfer, bytes] : restarted) bytes > 0 ? route(*transfer, bytes) : deliver(*transfer);
}

void BandwidthSharing::add_progress(std::vector<double>& channel_bytes) {
  const auto add = [&](const Transfer& transfer, double remaining) {
    for (const ChannelId id : transfer.path->channels) channel_bytes[id] += transfer.size - remaining;
  };
  for (const Group& group : groups_.all()) {
    for (const auto& entry : group.transfers.entries())
      add(*entry.item, group.transfers.remaining(entry, agenda_.now()));
  }
  for (const Transfer& transfer : transfers_.all()) {
    if (transfer.in_simgrid) add(transfer, simgrid_.remaining(transfer.handle));
  }
}

}  // namespace kumosim
