#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/resources/simgrid/flows.hpp"
#include "engine/resources/transfer.hpp"
#include "policy/load_view.hpp"

namespace kumosim {

/// Shares channels among transfers, max-min fairly.
///
/// Two cases have a known answer and stay on the agenda. Transfers with the same narrowest channel split it equally,
/// as long as no other channel could fill. Equal transfers that start together on idle channels, and that all cross
/// one of the most loaded, end together. Whenever that may not hold, all transfers concerned go to SimGrid.
class SharedFlows {
public:
  SharedFlows(Agenda& agenda, const std::vector<double>& capacities, bool shortcuts, TransferSent sent);

  /// `in_bulk` says that many like it may start in this instant.
  void start(Transfer& transfer, bool in_bulk);
  /// Returns the bytes that were left.
  double cancel(Transfer& transfer);
  /// Transfers that meet a channel with no capacity wait for some; if it is `booked_out` they fail.
  void set_capacity(ChannelId channel, double capacity, bool booked_out);

  [[nodiscard]] ChannelLoad load_of(ChannelId channel) const;
  [[nodiscard]] bool is_stalled() const;
  /// Adds what transfers under way have carried so far.
  void add_progress(std::vector<double>& channel_bytes);
  [[nodiscard]] std::size_t simgrid_flows() const { return simgrid_flows_; }
  void prefetch_channels(const PreparedRoute& route) const {
    for (const ChannelId channel : route.limited) prefetch(&channels_[channel], 0);
  }

private:
  /// Transfers that split a total rate equally.
  struct Group {
    EqualShares<Transfer, Phase::sendings> transfers;
    SharedFlows* owner = nullptr;
    double rate = 0;
    ChannelId home;  // not valid for a bulk
    std::uint32_t index = 0;

    void finish() { owner->finish(*this); }
    void prefetch_next(int depth) const { transfers.prefetch_next(depth); }
  };
  struct Crossing {
    Group* group;
    std::size_t transfers;
  };
  struct alignas(64) Channel {
    double capacity = 0;
    double bytes = 0;
    std::uint32_t transfers = 0;
    std::uint32_t simgrid_transfers = 0;
    SmallVector<Crossing, 1> crossings;
  };

  void send(Transfer& transfer);
  void block(Transfer& transfer, ChannelId closed);
  void send_bulk();
  [[nodiscard]] double rate_as_bulk() const;

  Group& new_group(double rate, ChannelId home);
  bool join(Group& group, Transfer& transfer);
  void uncross(const Group& group, const Transfer& transfer);
  void retime(Group& group);
  void finish(Group& group);
  void dissolve(Group& group, Line<Transfer>& into);

  void hand_over(Line<Transfer>& transfers);
  void start_in_simgrid(Transfer& transfer);
  void finish_in_simgrid(Transfer& transfer);
  void leave_simgrid(Transfer& transfer);

  double take_back(Transfer& transfer);
  void count(const Transfer& transfer, int sign);
  void conclude(Transfer& transfer, TransferEnd end);
  void set_aside(Transfer& transfer, TransferEnd end);
  void hand_back();

  Agenda& agenda_;
  bool shortcuts_;
  TransferSent sent_;
  std::vector<Channel> channels_;
  std::vector<bool> booked_out_;
  std::vector<std::unique_ptr<Group>> groups_;
  std::vector<Group*> unused_groups_;
  Line<Transfer> bulk_;
  Agenda::Handle bulk_call_;
  Line<Transfer> concluded_;
  Agenda::Handle handing_back_;
  std::uint32_t started_ = 0;
  Line<Transfer> in_simgrid_;
  std::unordered_map<std::size_t, Line<Transfer>> stalled_;  // by a channel that has no capacity
  SimGridFlows simgrid_;
  std::size_t simgrid_flows_ = 0;
};

}  // namespace kumosim
