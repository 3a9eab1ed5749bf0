#pragma once

#include <unordered_map>

#include "model/ledger.hpp"
#include "model/router.hpp"

namespace kumosim {

/// Takes the connections of one request off their shortest paths where those have no room, and chooses among parallel
/// links. Each connection counts against those that come after it.
class Wiring {
public:
  Wiring(const Platform& platform, const Health& health, const Router& router, const Ledger& ledger, RequestId request,
         std::span<const ChannelId> closed = {})
      : platform_(platform), health_(health), router_(router), ledger_(ledger), request_(request), closed_(closed) {}

  /// The route must outlive run(). `offered` is the bytes a second of a shared flow that has a rate.
  void add(const Ends& ends, Route& route, double offered = 0);
  /// A connection that finds no room anywhere keeps its route. Returns false if there might have been a way for all.
  bool run();

private:
  struct Wanted {
    Place from;
    Place to;
    const Flow* flow;
    Route* route;
    double offered;

    [[nodiscard]] Ends ends() const { return {*flow, from, to}; }
  };
  /// What earlier connections have put on a channel.
  struct Taken {
    Amount reserved = 0;
    double offered = 0;
    std::size_t shared_flows = 0;
  };

  [[nodiscard]] Taken taken(ChannelId channel) const;
  [[nodiscard]] bool has_room(const Wanted& wanted, ChannelId channel) const;
  void choose_twins(const Wanted& wanted) const;
  bool find_room(const Wanted& wanted) const;
  void take(const Wanted& wanted);
  bool route_together(std::span<const Wanted> reserving);

  const Platform& platform_;
  const Health& health_;
  const Router& router_;
  const Ledger& ledger_;
  RequestId request_;
  std::span<const ChannelId> closed_;
  SmallVector<Wanted, 2> wanted_;
  std::unordered_map<std::size_t, Taken> taken_;
};

}  // namespace kumosim
