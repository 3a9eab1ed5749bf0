#pragma once

#include "audit/evidence.hpp"

namespace kumosim::audit {

/// What each channel could carry over time, as its trace and its reservations go.
class Capacities {
public:
  struct Channel {
    double rate = 0;
    double highest_rate = 0;
    double sending = 0;  ///< the rates of the reservations that are
    double sending_leftovers = 0;
    Area unreserved;   ///< bytes
    Area reservation;  ///< seconds at a reservation's full rate
    Area leftover;     ///< likewise, for one that has been given up
    Area in_window;    ///< bytes, reserved or not
  };

  explicit Capacities(const Evidence& evidence);

  /// Only for a channel with a bandwidth.
  [[nodiscard]] const Channel& operator[](ChannelId channel) const { return channels_[channel]; }
  /// Call when the channel's reservations have changed.
  void update(double time, ChannelId channel);
  /// A reservation begins to send, or stops with a negative rate.
  void add_sender(double time, ChannelId channel, double rate, bool is_leftover);
  /// When a trace next changes a bandwidth.
  [[nodiscard]] double next_change() const { return next_ < changes_.size() ? changes_[next_].time : infinity; }
  void apply_next_change();

private:
  struct Change {
    double time;
    double rate;
    ChannelId channel;
  };

  const Evidence& evidence_;
  std::vector<Channel> channels_;
  std::vector<Change> changes_;
  std::size_t next_ = 0;
};

}  // namespace kumosim::audit
