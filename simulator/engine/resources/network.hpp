#pragma once

#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "engine/resources/bandwidth_sharing.hpp"
#include "model/health.hpp"
#include "model/placement.hpp"

namespace kumosim {

/// The links of the data plane as they are now: traced, reserved or failed.
class Network {
public:
  /// A route, ready for sending.
  struct Way {
    Path path;
    double latency = 0;
    const Route* varying = nullptr;  ///< its route, if the delay depends on the time or the size
  };
  /// A rate that is held for one connection alone. Its transfers follow each other, hop by hop.
  struct Pipe {
    double rate = 0;
    double latency = 0;  ///< of a circuit
    bool is_circuit = false;
    SmallVector<double, 2> free_at;
  };

  /// `tracks_progress` makes carried() exact in mid-transfer.
  Network(const Platform& platform, const Health& health, Agenda& agenda, bool shortcuts, bool tracks_progress);

  Way& way(std::span<const ChannelId> route);
  /// Over what reservations leave. BandwidthSharing::failed is set in the tag if that is nothing.
  void send(Way& way, double size, const Call& done, bool in_bulk = false) {
    const double delay = way.varying != nullptr ? delay_of(*way.varying, size) : way.latency;
    if (way.path.channels.empty() || size <= 0) return agenda_.at(agenda_.now() + delay, done);
    sharing_.start(way.path, size, delay, done, in_bulk);
  }
  void send(Way& way, Pipe& pipe, double size, const Call& done);

  /// Takes (+1) or gives back (-1) the bandwidth among the claims.
  void reserve(const Claims& claims, int sign);
  /// Call when a link has failed or recovered.
  void refresh(LinkId link);
  [[nodiscard]] std::vector<double> carried();
  [[nodiscard]] std::size_t simgrid_flows() const { return sharing_.simgrid_flows(); }

private:
  struct Traced {
    double rate;
    double latency;
    std::vector<LinkId> links;
    std::size_t next = 0;
  };
  struct Stretch {
    ChannelId channel;
    double start;
    double end;
    double size;
  };

  void follow_trace(std::uint64_t link);
  [[nodiscard]] double rate_of(ChannelId channel) const;
  [[nodiscard]] double delay_of(const Route& route, double size) const;
  void refresh(ChannelId channel);

  const Platform& platform_;
  const Health& health_;
  Agenda& agenda_;
  BandwidthSharing sharing_;
  std::vector<Amount> reserved_;
  std::unordered_map<const LinkType*, Traced> traced_;
  struct RouteHash {
    std::size_t operator()(const Route& route) const {
      std::size_t hash = 0;
      for (const std::size_t channel : route) boost::hash_combine(hash, channel);
      return hash;
    }
  };
  std::unordered_map<Route, Way, RouteHash> ways_;
  bool tracks_progress_;
  std::vector<Stretch> stretches_;
};

}  // namespace kumosim
