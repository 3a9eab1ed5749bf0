#pragma once

#include <memory>

#include "engine/kernel/line.hpp"
#include "engine/resources/equal_shares.hpp"
#include "model/placement.hpp"

namespace kumosim {

class NetworkModel;
class Reservation;

/// A route, with what every transfer over it needs to know.
struct PreparedRoute {
  /// What only TCP needs.
  struct Tcp {
    Route there;      ///< `limited`, or some channel if that has none
    Route back;       ///< the channels with a bandwidth that its acknowledgements take
    Route footprint;  ///< both, and those whose latency changes
  };
  static constexpr std::uint32_t no_bundle = UINT32_MAX;

  SmallVector<ChannelId, 2> limited;  ///< its channels that have a bandwidth, and after them the cells of any stations
  double latency = 0;
  double shared_bytes = 0;     ///< carried by shared transfers that are no longer under way
  bool delay_varies = false;   ///< with the time or the size
  bool is_plain = true;        ///< a closed form may hold for its shared transfers
  bool weighs_singly = false;  ///< two of its transfers do not share as one of twice the weight
  std::uint32_t bundle = no_bundle;
  const Route* channels = nullptr;
  std::unique_ptr<Tcp> tcp;

  [[nodiscard]] bool is_instant() const { return limited.empty() && latency == 0 && !delay_varies; }
  [[nodiscard]] std::span<const ChannelId> there() const { return tcp ? span_of(tcp->there) : span_of(limited); }
  [[nodiscard]] std::span<const ChannelId> back() const {
    return tcp ? span_of(tcp->back) : std::span<const ChannelId>();
  }
  /// All channels on which the rate of a shared transfer depends.
  [[nodiscard]] std::span<const ChannelId> footprint() const {
    return tcp ? span_of(tcp->footprint) : span_of(limited);
  }
};

enum class TransferEnd : std::uint8_t { arrived, no_bandwidth };

/// Bytes on their way. To its owner it is only a handle, valid until it is cancelled or its completion is called.
struct Transfer : SharedWork {
  enum class State : std::uint8_t {
    connecting,
    in_group,
    contending,
    in_simgrid,
    stalled,
    concluded,
    in_reservation,
    sent
  };

  NetworkModel* network = nullptr;
  PreparedRoute* route = nullptr;
  Reservation* reservation = nullptr;
  double size = 0;
  double unsent = 0;  ///< what is left, unless it is in a group or a bundle
  [[no_unique_address]] Completion<TransferEnd> done;
  std::uint32_t place = 0;  ///< its hop in a reservation, its group, or its bundle
  Agenda::Handle arrival;   ///< or the end of its connecting
  std::uint32_t turn = 0;   ///< counts the shared transfers that started before it, and wraps round
  State state = State::sent;
  TransferEnd end = TransferEnd::arrived;
  bool has_met_simgrid = false;

  void connect();
  void arrive();
  void prefetch_next(int depth) const;
};

/// Is told of a transfer whose last byte has left, or that can never be sent.
using TransferSent = Completion<Transfer&, TransferEnd>;

}  // namespace kumosim
