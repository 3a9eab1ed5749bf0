#pragma once

#include <span>

#include "engine/resources/links.hpp"
#include "engine/resources/simgrid/world.hpp"

namespace kumosim {

/// A platform's devices as SimGrid's hosts, and its channels and circuits as SimGrid's links, under their own names.
/// Each is made when it is first used. A reservation has a host or a link of its own while it has work.
class SimGridParts {
public:
  using Host = SimGridWorld::Host;
  using Link = SimGridWorld::Link;
  /// SimGrid weighs a flow in a Wi-Fi cell by one over its station's rate, which must not be far from other weights.
  static constexpr double bytes_a_unit = 0x1p23;
  /// What a unit of an action's rate takes of any one of its links or hosts.
  struct Usage {
    double least = 1;
    double most = 1;
  };

  SimGridParts(const Platform& platform, const Links& links);

  /// Over the links with what reservations leave of them. On the fair network fat pipes are left out, since
  /// they only bound a flow.
  const SimGridWorld::Way& way(std::span<const ChannelId> there, std::span<const ChannelId> back);
  /// Over a link that it has to itself, in a channel. Give that back when it is done.
  const SimGridWorld::Way& private_way(ChannelId channel, const char* kind, double rate);
  void give_back(ChannelId channel, Link* link) { channels_[channel].spares.idle.push_back(link); }
  [[nodiscard]] Usage usage_of_way() const { return usage_; }

  Host* host_of(DeviceId device);
  /// That of a reservation, which `seat` tells from others. Give it back once for each time that it was asked for.
  Host* host_of(DeviceId device, const void* seat);
  void give_back(DeviceId device, const void* seat);

private:
  template <class Part>
  struct Spares {
    std::vector<Part*> idle;
    std::size_t made = 0;
  };
  struct Channel {
    Link* link = nullptr;
    Host* sender = nullptr;
    Host* receiver = nullptr;
    Spares<Link> spares;
  };
  struct Cell {
    std::vector<double> rates;  // that any of its stations ever has, in order
    double air_time = 0;        // that `link` shares out
    Link* link = nullptr;
  };
  struct Tenant {
    Host* host = nullptr;
    std::size_t runs = 0;
  };

  [[nodiscard]] std::string name_of(ChannelId channel) const;
  Channel& channel(ChannelId id);
  Link* shared_link(ChannelId id);
  void add_station(ChannelId station, bool is_first);
  void find_rates_of_cells();

  const Platform& platform_;
  const Links& links_;
  SimGridWorld& world_;
  SimGridWorld::Way way_;
  Usage usage_;
  std::unordered_map<std::size_t, Channel> channels_;
  std::unordered_map<std::size_t, Cell> cells_;
  std::unordered_map<std::size_t, Host*> devices_;
  std::unordered_map<std::size_t, Spares<Host>> reservations_;  // by device
  std::unordered_map<const void*, Tenant> tenants_;
};

}  // namespace kumosim
