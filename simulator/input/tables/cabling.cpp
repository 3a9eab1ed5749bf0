#include "input/tables/cabling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/limits.hpp"
#include "input/tables/table.hpp"

namespace kumosim {
namespace {

constexpr std::size_t most_ports = 64;

struct Socket {
  std::uint32_t board;
  std::uint32_t port;

  bool operator==(const Socket&) const = default;
  bool operator<(const Socket& other) const { return std::pair(board, port) < std::pair(other.board, other.port); }
};

/// Each socket that has a cable, with the one at its other end.
std::map<Socket, Socket> read_sockets(const fs::path& path) {
  Table table(path, {"peer_board"});
  const std::array columns{table.require({"board"}), table.require({"port"}), table.require({"peer_board"}),
                           table.require({"peer_port"})};
  const auto number = [&](const Table::Column& column, std::size_t least, std::size_t most) {
    const double value = table.required_quantity(column);
    if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most))
      table.fail(column, fmt::format("must be a whole number from {} to {}", least, most));
    return static_cast<std::uint32_t>(value);
  };
  std::map<Socket, Socket> peers;
  while (table.next()) {
    // Port 0 is the board itself.
    const Socket one{number(columns[0], 0, limits::boards - 1), number(columns[1], 1, most_ports)};
    const Socket other{number(columns[2], 0, limits::boards - 1), number(columns[3], 1, most_ports)};
    if (one.board == other.board) table.fail(columns[2], "is the board itself");
    for (const auto& [socket, peer] : {std::pair(one, other), std::pair(other, one)}) {
      if (peers.try_emplace(socket, peer).first->second == peer) continue;
      throw InputError(table.where(columns[1]),
                       fmt::format("port {} of board {} has two cables", socket.port, socket.board));
    }
  }
  if (peers.empty()) throw InputError(Location::of_file(path), "the table has no cables");
  return peers;
}

Topology topology_of(const std::map<Socket, Socket>& peers) {
  std::vector<Topology::Cable> cables;
  for (const auto& [socket, peer] : peers) {
    if (socket < peer) cables.emplace_back(socket.board, peer.board);
  }
  return {peers.rbegin()->first.board + std::size_t{1}, 0, std::move(cables), {}};
}

std::vector<std::size_t> ports_of(const Topology& topology, std::map<Socket, Socket> peers) {
  std::vector<std::size_t> ports;
  for (const Topology::Cable& cable : topology.cables()) {
    const auto end = peers.lower_bound({cable.first + 1, 0});
    const auto found = std::find_if(peers.lower_bound({cable.first, 0}), end,
                                    [&](const auto& entry) { return entry.second.board == cable.second; });
    if (found == end)
      throw ValueError(
          fmt::format("the topology joins boards {} and {}, but no cable does", cable.first, cable.second));
    ports.insert(ports.end(), {found->first.port, found->second.port});
    peers.erase(found->second);
    peers.erase(found);
  }
  if (peers.empty()) return ports;
  const auto [socket, peer] = *peers.begin();
  throw ValueError(fmt::format("a cable joins boards {} and {}, but the topology does not", socket.board, peer.board));
}

}  // namespace

Cabling load_cabling(const fs::path& path, const std::optional<Topology>& topology) {
  const std::map<Socket, Socket> peers = read_sockets(path);
  try {
    Topology cabled = topology ? *topology : topology_of(peers);
    std::vector<std::size_t> ports = ports_of(cabled, peers);
    return {std::move(cabled), std::move(ports)};
  } catch (const ValueError& failure) {
    throw InputError(Location::of_file(path), failure.what());
  }
}

}  // namespace kumosim
