#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "engine/resources/network_model.hpp"
#include "engine/serving/serving.hpp"
#include "model/ledger.hpp"

namespace kumosim {

/// The Cluster's books: the ledger, what in it is only promised, and what leftovers still use of the room that it
/// shows as free. It keeps the network and the observer in step, and evicts leftovers from room that is taken.
class Room {
public:
  Room(const Ledger& empty, const Agenda& agenda, NetworkModel& network, Serving& serving, Observer& observer);

  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  /// Whether this much is free if promises are not counted.
  [[nodiscard]] bool is_really_free(const Claim& claim) const;
  /// The ledger as it would be without these claims, until the next call of any method.
  [[nodiscard]] const Ledger& without(const Claims& claims);

  void take(const Claims& claims, Holder holder);
  void give_back(const Claims& claims, Holder holder);
  /// Makes (+1) or withdraws (-1) a promise.
  void promise(const Claims& claims, int sign);
  void add_leftover(LeftoverId id, Claims claims);
  void remove_leftover(LeftoverId id);

private:
  struct LeftoverUse {
    std::uint64_t amount = 0;  // unsigned, because the 64th slot is the sign bit
    std::set<LeftoverId> users;
  };

  void write(const Claims& claims, int sign);
  void announce(const Claims& claims, Holder holder, int sign);
  [[nodiscard]] LeftoverId leftover_in_the_way(ResourceId resource) const;

  const Agenda& agenda_;
  NetworkModel& network_;
  Serving& serving_;
  Observer& observer_;
  Ledger ledger_;
  std::unordered_map<std::size_t, Amount> promised_;
  std::map<LeftoverId, Claims> leftovers_;
  std::unordered_map<std::size_t, LeftoverUse> leftover_use_;
  std::optional<Ledger> what_if_;  // follows the ledger once it has been asked for, since copying is slow
  Claims supposed_free_;           // by which it differs
};

}  // namespace kumosim
