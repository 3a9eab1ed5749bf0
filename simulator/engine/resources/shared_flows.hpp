#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/resources/contended_flows.hpp"
#include "policy/load_view.hpp"

namespace kumosim {

/// Shares what reservations leave of the channels among transfers.
///
/// One case has a known answer and stays on the agenda: transfers with the same narrowest channel split it equally, as
/// long as no other channel could fill. Whenever that may not hold, all transfers concerned go to SimGrid.
class SharedFlows {
public:
  SharedFlows(const Platform& platform, const Links& links, Agenda& agenda, SimGridSolver& simgrid, bool shortcuts,
              TransferSent sent);

  void start(Transfer& transfer);
  /// Returns the bytes that were left.
  double cancel(Transfer& transfer);
  /// Call when a channel has changed. Transfers that meet one with no capacity wait for some, unless it is booked out.
  void refresh(ChannelId channel);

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
    ChannelId home;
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
    bool is_booked_out = false;
    bool is_fat_pipe = false;
    SmallVector<Crossing, 1> crossings;
  };

  void send(Transfer& transfer);
  void block(Transfer& transfer, ChannelId closed);

  Group& new_group(double rate, ChannelId home);
  bool join(Group& group, Transfer& transfer);
  void uncross(const Group& group, const Transfer& transfer);
  void retime(Group& group);
  void finish(Group& group);
  void dissolve(Group& group, Line<Transfer>& into);

  void hand_over(Line<Transfer>& transfers);
  void finish_in_simgrid(Transfer& transfer) { conclude(transfer, TransferEnd::arrived); }

  double take_back(Transfer& transfer);
  void count(const Transfer& transfer, int sign);
  void conclude(Transfer& transfer, TransferEnd end);
  void set_aside(Transfer& transfer, TransferEnd end);
  void hand_back();

  const Links& links_;
  Agenda& agenda_;
  bool shortcuts_;
  bool is_tcp_;
  TransferSent sent_;
  std::vector<Channel> channels_;
  std::vector<std::unique_ptr<Group>> groups_;
  std::vector<Group*> unused_groups_;
  Line<Transfer> concluded_;
  Agenda::Handle handing_back_;
  std::uint32_t started_ = 0;
  std::unordered_map<std::size_t, Line<Transfer>> stalled_;  // by a channel that has no capacity
  ContendedFlows contended_;
  std::size_t simgrid_flows_ = 0;
};

}  // namespace kumosim
