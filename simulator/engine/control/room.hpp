#pragma once

#include <optional>
#include <unordered_map>

#include "engine/resources/network_model.hpp"
#include "model/ledger.hpp"

namespace kumosim {

/// The Cluster's books: the ledger, and what in it is only promised. It keeps the network and the observer in step.
class Room {
public:
  Room(const Ledger& empty, const Agenda& agenda, NetworkModel& network, Observer& observer);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// Whether this much is free if promises are not counted.
  [[nodiscard]] bool is_really_free(const Claim& claim) const;
  /// The ledger as it would be without these claims, until the next call of any method.
  [[nodiscard]] const Ledger& without(const Claims& claims);

  void take(const Claims& claims, Holder holder);
  void give_back(const Claims& claims, Holder holder);
  /// Makes (+1) or withdraws (-1) a promise.
  void promise(const Claims& claims, int sign);

private:
  void write(const Claims& claims, int sign);
  void announce(const Claims& claims, Holder holder, int sign);

  const Agenda& agenda_;
  NetworkModel& network_;
  Observer& observer_;
  Ledger ledger_;
  std::unordered_map<std::size_t, Amount> promised_;
  std::optional<Ledger> what_if_;  // follows the ledger once it has been asked for, since copying is slow
  Claims supposed_free_;           // by which it differs
};

}  // namespace kumosim
