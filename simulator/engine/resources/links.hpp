#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "engine/kernel/agenda.hpp"
#include "engine/observer.hpp"

namespace kumosim {

/// The links as they are now: what their traces say, and how much of them is reserved.
class Links {
public:
  /// `changed` hears of each channel whose rate or reservations have changed.
  Links(const Platform& platform, Agenda& agenda, std::function<void(ChannelId)> changed);

  /// Takes (+1) or gives back (-1) the bandwidth among the claims.
  void reserve(const Claims& claims, int sign);
  /// What leftovers send at when nothing holds them back, in bits a second.
  void set_leftovers(ChannelId channel, Amount bits);

  /// As its trace has it now, in bytes a second.
  [[nodiscard]] double rate(ChannelId channel) const;
  /// What reservations and leftovers leave to shared flows, in bytes a second.
  [[nodiscard]] double unreserved(ChannelId channel) const;
  /// Whether deployments have reserved all of its stated rate, so that shared flows have nothing to wait for.
  [[nodiscard]] bool is_booked_out(ChannelId channel) const;
  /// The part of their rates that its reservations get: less than 1 if its trace has fallen below them.
  [[nodiscard]] double reservation_scale(ChannelId channel) const;
  [[nodiscard]] double latency(const Route& route) const;
  /// What links with stages add after a transfer's last byte has left.
  [[nodiscard]] double stage_delay(const Route& route, double size) const;
  /// The next time at which a trace changes, or infinity.
  [[nodiscard]] double next_change() const;

private:
  /// Links of one type follow its trace together.
  struct Trace {
    double rate = 0;
    double latency = 0;
    std::vector<LinkId> links;
    std::size_t next = 0;
  };
  struct Reserved {
    Amount by_deployments = 0;
    Amount by_leftovers = 0;
  };

  void follow_trace(LinkId link);

  const Platform& platform_;
  Agenda& agenda_;
  std::function<void(ChannelId)> changed_;
  std::vector<Reserved> reserved_;
  std::unordered_map<const LinkType*, Trace> traces_;
};

}  // namespace kumosim
