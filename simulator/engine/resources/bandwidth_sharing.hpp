#pragma once

#include <vector>

#include "engine/kernel/object_pool.hpp"
#include "engine/resources/fair_share.hpp"
#include "engine/resources/simgrid/flows.hpp"

namespace kumosim {

/// The channels of a route that limit its rate, and the bytes that have crossed them.
struct Path {
  SmallVector<ChannelId, 2> channels;
  double bytes = 0;
};

/// Shares channels among transfers, max-min fairly.
///
/// Two cases have a known answer and stay on the agenda. Transfers with the same narrowest channel split it equally,
/// as long as no other channel could fill. Equal transfers that start together on idle channels, and that all cross
/// one of the most loaded, end together. Whenever that may not hold, all transfers concerned go to SimGrid.
class BandwidthSharing {
public:
  /// Set in the tag of `done` for a transfer that met a channel with no capacity.
  static constexpr std::uint64_t failed = 1ULL << 63U;

  BandwidthSharing(Agenda& agenda, const std::vector<double>& capacities, bool shortcuts);

  /// Calls `done`, `delay` after the last byte has left. `in_bulk` says that many like it may start in this instant.
  void start(Path& path, double size, double delay, const Call& done, bool in_bulk);
  void set_capacity(ChannelId channel, double capacity);
  /// Adds what transfers in progress have carried so far.
  void add_progress(std::vector<double>& channel_bytes);
  [[nodiscard]] std::size_t simgrid_flows() const { return simgrid_flows_; }

private:
  struct Transfer {
    Path* path = nullptr;
    double size = 0;
    double delay = 0;
    Call done;
    SimGridFlows::Handle handle = 0;
    bool in_simgrid = false;
  };
  /// Transfers that split a total rate equally.
  struct Group {
    BandwidthSharing* owner = nullptr;
    double rate = 0;
    std::uint64_t version = 0;
    ChannelId home;  ///< not valid for a bulk
    FairShare<Transfer> transfers;

    void ring(std::uint64_t for_version) {
      if (for_version == version) owner->finish(*this);
    }
  };
  struct Crossing {
    Group* group;
    std::size_t transfers;
  };
  struct Channel {
    double capacity = 0;
    std::size_t simgrid_transfers = 0;
    SmallVector<Crossing, 1> crossings;
  };

  void route(Transfer& transfer, double bytes);
  void settle_bulk();
  bool try_as_bulk(const std::vector<Transfer*>& transfers);
  Group& new_group(double rate, ChannelId home);
  bool cross(Group& group, const Path& path);
  void uncross(const Group& group, const Path& path);
  void retime(Group& group);
  void finish(Group& group);
  void hand_over(std::vector<std::pair<Transfer*, double>> transfers);
  void dissolve(Group& group, std::vector<std::pair<Transfer*, double>>& into);
  void leave_simgrid(Transfer& transfer);
  void deliver(Transfer& transfer);

  Agenda& agenda_;
  bool shortcuts_;
  std::vector<Channel> channels_;
  ObjectPool<Transfer> transfers_;
  ObjectPool<Group> groups_;
  std::vector<Transfer*> bulk_;
  SimGridFlows simgrid_;
  std::size_t simgrid_flows_ = 0;
};

}  // namespace kumosim
