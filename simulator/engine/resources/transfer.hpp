#pragma once

#include "engine/kernel/line.hpp"
#include "engine/resources/equal_shares.hpp"
#include "model/placement.hpp"

namespace kumosim {

class NetworkModel;
class Reservation;

/// A route, with what every transfer over it needs to know.
struct PreparedRoute {
  SmallVector<ChannelId, 2> limited;  ///< its channels that have a bandwidth
  double latency = 0;
  double shared_bytes = 0;    ///< carried by shared transfers that are no longer under way
  bool delay_varies = false;  ///< with the time or the size
  const Route* channels = nullptr;

  [[nodiscard]] bool is_instant() const { return limited.empty() && latency == 0 && !delay_varies; }
};

enum class TransferEnd : std::uint8_t { arrived, no_bandwidth };

/// Bytes on their way. To its owner it is only a handle, valid until it is cancelled or its completion is called.
struct Transfer : SharedWork {
  enum class State : std::uint8_t { in_bulk, in_group, in_simgrid, stalled, concluded, in_reservation, sent };

  NetworkModel* network = nullptr;
  PreparedRoute* route = nullptr;
  Reservation* reservation = nullptr;
  double size = 0;
  double unsent = 0;  ///< what is left beside the work that a group or SimGrid holds
  [[no_unique_address]] Completion<TransferEnd> done;
  std::uint32_t place = 0;  ///< its hop in a reservation, its group, or its flow in SimGrid
  Agenda::Handle arrival;
  std::uint32_t turn = 0;  ///< counts the shared transfers that started before it, and wraps round
  State state = State::sent;
  TransferEnd end = TransferEnd::arrived;

  void arrive();
  void prefetch_next(int depth) const;
};

/// Is told of a transfer whose last byte has left, or that can never be sent.
using TransferSent = Completion<Transfer&, TransferEnd>;

}  // namespace kumosim
