#include "engine/resources/shared_flows.hpp"

#include <algorithm>

namespace kumosim {
namespace {

constexpr double rate_tolerance = 1 + 1e-12;

Transfer& take_first(Line<Transfer>& transfers) {
  Transfer& transfer = transfers.front();
  transfer.leave_line();
  return transfer;
}

}  // namespace

SharedFlows::SharedFlows(const Platform& platform, const Links& links, Agenda& agenda, SimGridSolver& simgrid,
                         bool shortcuts, TransferSent sent)
    : links_(links),
      agenda_(agenda),
      shortcuts_(shortcuts),
      is_tcp_(platform.network == Network::tcp),
      sent_(sent),
      channels_(2 * platform.links.size()),
      contended_(platform, links, agenda, simgrid, shortcuts,
                 Completion<Transfer&>::to<&SharedFlows::finish_in_simgrid>(this)) {
  for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
    const LinkType& type = platform.type_of(ChannelId(channel));
    channels_[channel].capacity = type.rate();
    channels_[channel].is_fat_pipe = type.fat_pipe;
  }
}

void SharedFlows::start(Transfer& transfer) {
  transfer.unsent = transfer.size;
  transfer.turn = started_;
  transfer.has_met_simgrid = false;
  ++started_;
  count(transfer, +1);
  send(transfer);
}

void SharedFlows::count(const Transfer& transfer, int sign) {
  for (const ChannelId id : transfer.route->limited) {
    Channel& channel = channels_[id];
    channel.transfers += static_cast<std::uint32_t>(sign);
    channel.bytes = channel.transfers == 0 ? 0 : channel.bytes + sign * transfer.size;
  }
}

void SharedFlows::set_aside(Transfer& transfer, TransferEnd end) {
  transfer.state = Transfer::State::concluded;
  transfer.end = end;
  concluded_.push_back(transfer);
}

void SharedFlows::conclude(Transfer& transfer, TransferEnd end) {
  set_aside(transfer, end);
  agenda_.once(handing_back_, Phase::sendings, Call::to<&SharedFlows::hand_back>(this));
}

/// Those of one instant go back in the order of their starts, so that it does not matter who solved them.
void SharedFlows::hand_back() {
  if (agenda_.has_due(Phase::sendings))
    return agenda_.once(handing_back_, Phase::sendings, Call::to<&SharedFlows::hand_back>(this));
  const auto is_older = [&](const Transfer& a, const Transfer& b) { return started_ - a.turn > started_ - b.turn; };
  if (!std::ranges::is_sorted(concluded_, is_older)) concluded_.sort(is_older);
  while (!concluded_.empty()) {
    Transfer& transfer = take_first(concluded_);
    count(transfer, -1);
    transfer.route->shared_bytes += transfer.size - transfer.unsent;
    sent_(transfer, transfer.end);
  }
}

/// Finds the group for a transfer that is in none, or else gives it to SimGrid.
void SharedFlows::send(Transfer& transfer) {
  if (transfer.unsent <= 0) return conclude(transfer, TransferEnd::arrived);
  ChannelId home;
  Group* group = nullptr;
  double narrowest = infinity;
  bool needs_simgrid = !shortcuts_ || !transfer.route->is_plain;
  for (const ChannelId id : transfer.route->limited) {
    const Channel& channel = channels_[id];
    needs_simgrid |= contended_.uses(id);
    if (channel.capacity > narrowest || (channel.capacity == narrowest && group != nullptr)) continue;
    Group* resident = nullptr;
    for (const Crossing& crossing : channel.crossings) {
      if (crossing.group->home == id) resident = crossing.group;
    }
    if (channel.capacity == narrowest && resident == nullptr) continue;
    narrowest = channel.capacity;
    home = id;
    group = resident;
  }
  if (narrowest <= 0) return block(transfer, home);
  needs_simgrid = needs_simgrid || channels_[home].is_fat_pipe;
  if (!needs_simgrid) {
    if (group == nullptr) group = &new_group(narrowest, home);
    if (join(*group, transfer)) return retime(*group);
  }
  Line<Transfer> contending;
  if (needs_simgrid) {
    contending.push_back(transfer);
  } else {
    dissolve(*group, contending);
  }
  hand_over(contending);
}

void SharedFlows::block(Transfer& transfer, ChannelId closed) {
  const auto is_hopeless = [&](ChannelId id) { return channels_[id].capacity <= 0 && channels_[id].is_booked_out; };
  if (std::ranges::any_of(transfer.route->limited, is_hopeless)) return conclude(transfer, TransferEnd::no_bandwidth);
  transfer.state = Transfer::State::stalled;
  stalled_[closed].push_back(transfer);
}

SharedFlows::Group& SharedFlows::new_group(double rate, ChannelId home) {
  if (unused_groups_.empty()) {
    Group& added = *groups_.emplace_back(std::make_unique<Group>());
    added.owner = this;
    added.index = static_cast<std::uint32_t>(groups_.size() - 1);
    unused_groups_.push_back(&added);
  }
  Group& group = *unused_groups_.back();
  unused_groups_.pop_back();
  group.rate = rate;
  group.home = home;
  return group;
}

/// Returns whether every channel of the transfer could carry all its groups at their full rates.
bool SharedFlows::join(Group& group, Transfer& transfer) {
  group.transfers.add(transfer, transfer.unsent, agenda_.now());
  transfer.unsent = 0;
  transfer.state = Transfer::State::in_group;
  transfer.place = group.index;
  bool roomy = true;
  for (const ChannelId id : transfer.route->limited) {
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
      roomy = roomy && load <= channel.capacity * rate_tolerance;
    }
  }
  return roomy;
}

void SharedFlows::uncross(const Group& group, const Transfer& transfer) {
  for (const ChannelId id : transfer.route->limited) {
    auto& crossings = channels_[id].crossings;
    Crossing* own = crossings.data();
    while (own->group != &group) ++own;
    --own->transfers;
    if (own->transfers > 0) continue;
    *own = crossings.back();
    crossings.pop_back();
  }
}

void SharedFlows::retime(Group& group) {
  const double transfers = static_cast<double>(std::max<std::size_t>(group.transfers.size(), 1));
  group.transfers.set_rate(group.rate / transfers, agenda_, Call::to<&Group::finish>(&group));
  if (group.transfers.empty()) unused_groups_.push_back(&group);
}

void SharedFlows::finish(Group& group) {
  group.transfers.finish(agenda_.now(), [&](Transfer& transfer) {
    uncross(group, transfer);
    set_aside(transfer, TransferEnd::arrived);
  });
  retime(group);
  hand_back();
}

void SharedFlows::dissolve(Group& group, Line<Transfer>& into) {
  const double done_within = group.transfers.ends_now(agenda_) ? 4 * group.rate * rounding_at(agenda_.now()) : 0;
  while (!group.transfers.empty()) {
    Transfer& transfer = group.transfers.front();
    const double left = group.transfers.remove(transfer, agenda_.now());
    uncross(group, transfer);
    if (left <= done_within) {
      conclude(transfer, TransferEnd::arrived);
    } else {
      transfer.unsent = left;
      into.push_back(transfer);
    }
  }
  retime(group);
}

/// Gives SimGrid the transfers, and with them every group that they meet.
void SharedFlows::hand_over(Line<Transfer>& transfers) {
  while (!transfers.empty()) {
    Transfer& transfer = take_first(transfers);
    for (const ChannelId id : transfer.route->limited) {
      while (!channels_[id].crossings.empty()) dissolve(*channels_[id].crossings[0].group, transfers);
    }
    simgrid_flows_ += transfer.has_met_simgrid ? 0 : 1;
    transfer.has_met_simgrid = true;
    contended_.add(transfer);
  }
}

/// Takes a transfer from whatever holds it, and returns the bytes that were left.
double SharedFlows::take_back(Transfer& transfer) {
  if (transfer.state == Transfer::State::contending || transfer.state == Transfer::State::in_simgrid) {
    contended_.remove(transfer);
  } else if (transfer.state == Transfer::State::in_group) {
    Group& group = *groups_[transfer.place];
    transfer.unsent = group.transfers.remove(transfer, agenda_.now());
    uncross(group, transfer);
    retime(group);
  } else {
    transfer.leave_line();
  }
  return transfer.unsent;
}

double SharedFlows::cancel(Transfer& transfer) {
  const double left = take_back(transfer);
  count(transfer, -1);
  transfer.route->shared_bytes += transfer.size - left;
  return left;
}

/// Transfers on the channel start again with what they have left.
void SharedFlows::refresh(ChannelId id) {
  Channel& channel = channels_[id];
  const double capacity = links_.unreserved(id);
  const bool is_booked_out = links_.is_booked_out(id);
  if (channel.capacity == capacity && channel.is_booked_out == is_booked_out && !is_tcp_) return;  // TCP minds latency
  Line<Transfer> restarted;
  while (!channel.crossings.empty()) dissolve(*channel.crossings[0].group, restarted);
  contended_.remove_all_on(id, restarted);
  if (const auto stalled = stalled_.find(id); stalled != stalled_.end()) {
    restarted.splice(restarted.end(), stalled->second);
    stalled_.erase(stalled);
  }
  channel.capacity = capacity;
  channel.is_booked_out = is_booked_out;
  while (!restarted.empty()) send(take_first(restarted));
}

ChannelLoad SharedFlows::load_of(ChannelId id) const {
  const Channel& channel = channels_[id];
  return {channel.transfers, channel.bytes, channel.capacity};
}

bool SharedFlows::is_stalled() const {
  return std::ranges::any_of(stalled_, [](const auto& entry) { return !entry.second.empty(); });
}

void SharedFlows::add_progress(std::vector<double>& channel_bytes) {
  const auto add = [&](const Transfer& transfer, double left) {
    for (const ChannelId id : transfer.route->limited) channel_bytes[id] += transfer.size - left;
  };
  for (const auto& group : groups_) {
    group->transfers.for_each(
        [&](const Transfer& transfer) { add(transfer, group->transfers.remaining(transfer, agenda_.now())); });
  }
  contended_.for_each(add);
  for (const auto& [channel, transfers] : stalled_) {
    for (const Transfer& transfer : transfers) add(transfer, transfer.unsent);
  }
}

}  // namespace kumosim
