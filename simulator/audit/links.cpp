#include <algorithm>
#include <unordered_map>

#include "audit/capacities.hpp"
#include "audit/check.hpp"

namespace kumosim::audit {
namespace {

/// A reservation or circuit sends at exactly its rate, one transfer at a time. Shared transfers together send no more
/// than reservations leave, and each no less than an equal share of that.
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
      if (link.type->rate() == infinity) continue;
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
    double seconds_at_start;
  };
  struct Shared {
    Route channels;
    double bytes;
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

  [[nodiscard]] double seconds_at_full_rate(const Reserved& sending) const {
    const Capacities::Channel& channel = capacities_[sending.channels[0]];
    return (sending.is_leftover ? channel.leftover : channel.reservation).until(evidence_.now);
  }

  void begin_reserved(const SendingEvent& event, const Route& channels) {
    Reserved sending{channels, event.reservation, event.is_circuit, event.is_leftover, event.reserved_rate, event.bytes,
                     0};
    sending.seconds_at_start = seconds_at_full_rate(sending);
    const bool is_alone = sending_.emplace(event.reservation, channels[0]).second;
    evidence_.require(is_alone, Law::no_free_work, "a reservation sends two transfers at once");
    if (!event.is_circuit) capacities_.add_sender(event.now, channels[0], event.reserved_rate, event.is_leftover);
    touched_.push_back(channels[0]);
    reserved_.emplace(event.transfer, std::move(sending));
  }

  void stop_reserved(const Reserved& sending, double bytes_left) {
    sending_.erase({sending.reservation, sending.channels[0]});
    if (!sending.is_circuit)
      capacities_.add_sender(evidence_.now, sending.channels[0], -sending.rate, sending.is_leftover);
    const double possible = sending.rate * (seconds_at_full_rate(sending) - sending.seconds_at_start);
    const double sent = sending.bytes - bytes_left;
    // What other circuits leave to a leftover is not followed; the bytes of each cable are checked in the end.
    if (sending.is_circuit && sending.is_leftover && sent <= possible) return;
    evidence_.require_same("what a reservation has sent", sent, possible, Law::no_free_work,
                           sending.rate * evidence_.time_slack() + 1e-6 * sending.bytes);
  }

  void begin_shared(const SendingEvent& event, const Route& channels) {
    for (const ChannelId channel : channels) {
      Traffic& traffic = traffic_[channel];
      if (traffic.shared == 0) {
        traffic.unreserved_at_start = capacities_[channel].unreserved.until(event.now);
        traffic.sent = 0;
        traffic.slack = 0;
      }
      ++traffic.shared;
    }
    shared_.emplace(event.transfer, Shared{channels, event.bytes});
  }

  void stop_shared(const Shared& sending, double bytes_left) {
    const double sent = sending.bytes - bytes_left;
    double slack = 0;
    for (const ChannelId channel : sending.channels) {
      Traffic& traffic = traffic_[channel];
      --traffic.shared;
      traffic.sent += sent;
      slack = std::max(slack, byte_slack(channel) + 1e-6 * sending.bytes);
      traffic.slack += byte_slack(channel) + 1e-6 * sending.bytes;
      const double possible = capacities_[channel].unreserved.until(evidence_.now) - traffic.unreserved_at_start;
      evidence_.require(traffic.sent <= possible + traffic.slack, Law::no_free_work,
                        "channel {} has carried {} bytes, of {} possible", std::size_t{channel}, traffic.sent,
                        possible);
    }
    evidence_.require(sent >= sending.fair_share - slack, Law::cancelled_holds_nothing,
                      "a transfer has sent {} bytes, though its share was {}", sent, sending.fair_share);
  }

  void add_fair_shares(double seconds) {
    if (shared_.size() > most_followed) return;
    for (auto& [transfer, sending] : shared_) {
      double rate = infinity;
      for (const ChannelId channel : sending.channels)
        rate = std::min(rate, capacities_[channel].unreserved.level() / static_cast<double>(traffic_[channel].shared));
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
