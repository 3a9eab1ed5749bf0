#include <algorithm>
#include <unordered_map>

#include "audit/capacities.hpp"
#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// A reservation or circuit sends at exactly its rate, one transfer at a time. Shared transfers together send no more
/// than reservations leave of a link or of a cell's air time, and on the fair network each no less than an equal share.
class LinkCheck final : public Check {
public:
  explicit LinkCheck(const Evidence& evidence)
      : Check(evidence), capacities_(evidence), traffic_(2 * platform_.links.size()) {}

  void reserved(double now, const Claims& claims, Holder /*holder*/, int /*sign*/) override {
    for (const Claim& claim : claims) {
      const ChannelId channel = platform_.resources.channel(claim.resource);
      if (!channel.valid()) continue;
      capacities_.update(now, channel);
      touched_.push_back(channel);
    }
  }

  void sending_began(const SendingEvent& event) override {
    Route limited;
    for (const ChannelId channel : event.channels) {
      if (platform_.type_of(channel).rate() != infinity) limited.push_back(channel);
    }
    may_use_what_is_down_ |= evidence_.is_down(event.channels);
    event.reservation != nullptr ? begin_reserved(event, limited) : begin_shared(event, limited);
  }

  void sending_stopped(double /*now*/, const void* transfer, double bytes_left) override {
    if (const auto reserved = reserved_.extract(transfer); !reserved.empty())
      return stop_reserved(reserved.mapped(), bytes_left);
    const auto shared = shared_.extract(transfer);
    evidence_.require(!shared.empty(), Law::everything_ends_once, "a transfer stops that has not begun");
    stop_shared(shared.mapped(), bytes_left);
  }

  void health_changed(double /*now*/, const Part& /*part*/, bool failed) override { may_use_what_is_down_ |= failed; }
  void invocation_arrived(double /*now*/, RequestId /*request*/, std::size_t /*number*/) override { ++invocations_; }
  void invocation_ended(const InvocationEvent& /*event*/) override { --invocations_; }
  void deployment_changing(double /*now*/, const Deployment& one) override { moving_ -= one.is_moving() ? 1 : 0; }
  void deployment_changed(double /*now*/, const Deployment& one) override { moving_ += one.is_moving() ? 1 : 0; }

  void instant_ended(double next) override {
    check_instant();
    double time = evidence_.now;
    while (capacities_.next_change() <= next) {
      add_fair_shares(capacities_.next_change() - time);
      time = capacities_.next_change();
      capacities_.apply_next_change();
    }
    add_fair_shares(next - time);
  }

  void conclude(const Report& report) override {
    evidence_.require(shared_.empty() && reserved_.empty(), Law::everything_ends_once, "{} transfers never stop",
                      shared_.size() + reserved_.size());
    for (std::size_t index = 0; index < traffic_.size(); ++index) {
      const ChannelId channel(index);
      const Link& link = platform_.links[Platform::link_of(channel)];
      if (link.type->rate() == infinity || link.type->fat_pipe || link.role == Link::Role::cell) continue;
      const bool has_lanes = link.role == Link::Role::cable && platform_.fabrics[link.from].has_circuits();
      const double lanes = has_lanes ? static_cast<double>(platform_.fabrics[link.from].type->stdm->lanes) : 1;
      const double capacity = lanes * capacities_[channel].in_window.until(report.outcome.window_end);
      const double carried = report.outcome.usage.channel_bytes[channel];
      evidence_.require(carried <= capacity * (1 + 1e-6) + byte_slack(channel), Law::one_window,
                        "channel {} is said to carry {} bytes in the window, of {} possible", index, carried, capacity);
    }
  }

private:
  /// With more shared transfers than this at once, their equal shares are not followed: it would take too long.
  static constexpr std::size_t most_followed = 32;

  struct Reserved {
    Route channels;
    const void* reservation;
    bool is_circuit;
    bool is_leftover;
    double rate;
    double bytes;
    SmallVector<double, 1> seconds_at_start;  // by channel
  };
  struct Shared {
    Route channels;
    double bytes;
    double began;
    double fair_share = 0;
  };
  struct Traffic {
    std::size_t shared = 0;
    double unreserved_at_start = 0;  // of the time in which it has had shared transfers without a break
    double sent = 0;                 // since then, by those that have stopped
    double slack = 0;
  };

  [[nodiscard]] double byte_slack(ChannelId channel) const {
    return std::max(platform_.type_of(channel).rate(), capacities_[channel].rate) * evidence_.time_slack();
  }

  [[nodiscard]] double seconds_at_full_rate(const Reserved& sending, ChannelId id) const {
    const bool is_leftover = sending.is_leftover && !platform_.cell_of(id).valid();
    return (is_leftover ? capacities_[id].leftover : capacities_[id].reservation).until(evidence_.now);
  }

  void begin_reserved(const SendingEvent& event, const Route& channels) {
    Reserved sending{channels, event.reservation, event.is_circuit, event.is_leftover, event.reserved_rate, event.bytes,
                     {}};
    const bool is_alone = sending_.emplace(event.reservation, channels[0]).second;
    evidence_.require(is_alone, Law::no_free_work, "a reservation sends two transfers at once");
    for (const ChannelId channel : channels) {
      sending.seconds_at_start.push_back(seconds_at_full_rate(sending, channel));
      if (!event.is_circuit) capacities_.add_sender(event.now, channel, event.reserved_rate, event.is_leftover);
      touched_.push_back(channel);
    }
    reserved_.emplace(event.transfer, std::move(sending));
  }

  void stop_reserved(const Reserved& sending, double bytes_left) {
    sending_.erase({sending.reservation, sending.channels[0]});
    double seconds = infinity;
    std::size_t traces = 0;
    bool is_in_air = false;
    for (std::uint32_t hop = 0; hop < sending.channels.size(); ++hop) {
      const ChannelId channel = sending.channels[hop];
      if (!sending.is_circuit) capacities_.add_sender(evidence_.now, channel, -sending.rate, sending.is_leftover);
      seconds = std::min(seconds, seconds_at_full_rate(sending, channel) - sending.seconds_at_start[hop]);
      traces += platform_.type_of(channel).trace.empty() ? 0 : 1;
      is_in_air |= platform_.cell_of(channel).valid();
    }
    const double possible = sending.rate * seconds;
    const double sent = sending.bytes - bytes_left;
    // Where several things may hold it back in turn, only the most that each allows is followed.
    const bool has_several_limits = sending.is_circuit || sending.channels.size() > 1 || is_in_air;
    if ((traces > 1 || (sending.is_leftover && has_several_limits)) && sent <= possible) return;
    evidence_.require_same("what a reservation has sent", sent, possible, Law::no_free_work,
                           sending.rate * evidence_.time_slack() + 1e-6 * sending.bytes);
  }

  /// Calls `visit` with each channel that a shared transfer takes, and with how much of it each byte takes at least.
  template <class Visit>
  void for_each_taken(const Route& channels, Visit visit) const {
    const double overhead = platform_.network == Network::tcp ? 1 / 0.97 : 1;
    for (const ChannelId channel : channels) {
      visit(channel, overhead);
      const ChannelId cell = platform_.cell_of(channel);
      if (cell.valid()) visit(cell, overhead * capacities_[cell].rate / capacities_[channel].highest_rate);
    }
  }

  void begin_shared(const SendingEvent& event, const Route& channels) {
    for_each_taken(channels, [&](ChannelId channel, double /*cost*/) {
      Traffic& traffic = traffic_[channel];
      if (traffic.shared == 0) {
        traffic.unreserved_at_start = capacities_[channel].unreserved.until(event.now);
        traffic.sent = 0;
        traffic.slack = 0;
      }
      ++traffic.shared;
    });
    shared_.emplace(event.transfer, Shared{channels, event.bytes, event.now});
  }

  void stop_shared(const Shared& sending, double bytes_left) {
    const double sent = sending.bytes - bytes_left;
    double slack = 0;
    for_each_taken(sending.channels, [&](ChannelId channel, double cost) {
      Traffic& traffic = traffic_[channel];
      --traffic.shared;
      traffic.sent += sent * cost;
      slack = std::max(slack, byte_slack(channel) + 1e-6 * sending.bytes);
      traffic.slack += byte_slack(channel) + 1e-6 * sending.bytes * cost;
      traffic.slack += evidence_.now - sending.began;  // reserved rates are rounded to whole bits
      double carried = traffic.sent;
      double possible = capacities_[channel].unreserved.until(evidence_.now) - traffic.unreserved_at_start;
      if (platform_.type_of(channel).fat_pipe) {
        carried = sent * cost;
        possible = std::min(possible, capacities_[channel].highest_rate * (evidence_.now - sending.began));
      }
      evidence_.require(carried <= possible + traffic.slack, Law::no_free_work,
                        "channel {} has carried {} bytes, of {} possible", std::size_t{channel}, carried, possible);
    });
    evidence_.require(sent >= sending.fair_share - slack, Law::cancelled_holds_nothing,
                      "a transfer has sent {} bytes, though its share was {}", sent, sending.fair_share);
  }

  /// What each shared transfer of a channel gets if all get the same.
  [[nodiscard]] double equal_share(ChannelId channel) const {
    const double unreserved = capacities_[channel].unreserved.level();
    if (platform_.type_of(channel).fat_pipe || unreserved == 0) return unreserved;
    const ChannelId cell = platform_.cell_of(channel);
    if (!cell.valid()) return unreserved / static_cast<double>(traffic_[channel].shared);
    double air_a_byte = 0;
    for (const auto& [transfer, sending] : shared_) {
      for (const ChannelId station : sending.channels) {
        if (platform_.cell_of(station) == cell && capacities_[station].rate > 0)
          air_a_byte += 1 / capacities_[station].rate;
      }
    }
    return capacities_[cell].unreserved.level() / capacities_[cell].rate / air_a_byte;
  }

  void add_fair_shares(double seconds) {
    if (shared_.size() > most_followed || platform_.network == Network::tcp) return;
    for (auto& [transfer, sending] : shared_) {
      double rate = infinity;
      for (const ChannelId channel : sending.channels) rate = std::min(rate, equal_share(channel));
      sending.fair_share += rate * seconds;
    }
  }

  void check_instant() {
    for (const ChannelId channel : touched_) {
      const auto held = static_cast<double>(evidence_.in_service[platform_.resources.of(channel)]) / 8;
      evidence_.require(capacities_[channel].sending <= held * (1 + 1e-6) + 1, Law::no_free_work,
                        "transfers on channel {} use bandwidth that is not theirs", std::size_t{channel});
    }
    touched_.clear();
    evidence_.require(invocations_ > 0 || moving_ > 0 || (shared_.empty() && reserved_.empty()),
                      Law::cancelled_holds_nothing, "data is sent for no invocation or move");
    if (!may_use_what_is_down_) return;
    may_use_what_is_down_ = false;
    const auto is_cut = [&](const auto& entry) { return evidence_.is_down(entry.second.channels); };
    evidence_.require(std::ranges::none_of(shared_, is_cut) && std::ranges::none_of(reserved_, is_cut),
                      Law::failures_harm_only_users, "a transfer goes on over a link that is down");
  }

  Capacities capacities_;
  std::vector<Traffic> traffic_;
  std::unordered_map<const void*, Reserved> reserved_;
  std::unordered_map<const void*, Shared> shared_;
  std::set<std::pair<const void*, ChannelId>> sending_;
  std::vector<ChannelId> touched_;
  std::size_t invocations_ = 0;
  std::size_t moving_ = 0;
  bool may_use_what_is_down_ = false;
};

}  // namespace

std::unique_ptr<Check> check_links(const Evidence& evidence) { return std::make_unique<LinkCheck>(evidence); }

}  // namespace kumosim::audit
