#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/schema.hpp"
#include "model/fabric_paths.hpp"
#include "model/link.hpp"
#include "model/resources.hpp"
#include "model/topology.hpp"

namespace kumosim {

struct Power {
  double idle = 0;
  double busy = 0;
};

enum class Sharing { reserved, time_shared, exclusive };
enum class WhenFull { fail, wait };

struct DeviceType {
  std::string kind;
  std::string model;
  std::size_t count = 1;
  Resources capacity{};
  double price = 0;
  double speed = 1;
  Power power;
  Sharing sharing = Sharing::reserved;
  WhenFull when_full = WhenFull::fail;
  double slowdown = 0;
  double clear_time = 0;
  double load_time = 0;
  std::optional<LinkType> bus;
};

struct NodeType {
  Name name;
  std::size_t count = 1;
  bool numbered = false;
  std::vector<std::string> own_names;  ///< of its nodes, if they have any
  Power power;
  std::vector<DeviceType> devices;
  std::optional<LinkType> nic;
  double software_limit = infinity;
  std::size_t rack_size = 0;
  LinkType rack_uplink;
};

/// Static time-division multiplexing. A slot count of 0 asks for the fewest that the workload needs.
struct Stdm {
  static constexpr std::size_t most_slots = 64;

  std::size_t lanes = 1;
  std::size_t slots = 0;
  std::size_t max_slots = most_slots;
  double payload = 1;
  double word = 0;
};

struct FabricType {
  Name name;
  std::shared_ptr<const Topology> topology;
  std::shared_ptr<const FabricPaths> paths;
  std::vector<Name> members;
  LinkType cable;
  std::optional<Stdm> stdm;
};

/// Links whose routes are listed rather than searched for, as in a SimGrid platform. They join the nodes of one site,
/// and a gateway by which data enters and leaves it.
class ListedNetwork {
public:
  struct Link {
    std::string name;
    LinkType type;
  };
  /// Each is twice the place of a link, plus one for its way back.
  using Channels = SmallVector<std::uint32_t, 6>;

  virtual ~ListedNetwork() = default;
  /// Between two nodes, by their places in the site. The place after the last is the gateway. Nothing if there is none.
  [[nodiscard]] virtual std::optional<Channels> route(std::size_t from, std::size_t to) const = 0;

  std::vector<Link> links;
};

/// A group of like sites.
struct Tier {
  Name name;
  std::size_t count = 1;
  bool numbered = false;
  Name parent;
  LinkType uplink;
  std::vector<NodeType> nodes;
  std::vector<FabricType> fabrics;
  std::shared_ptr<const ListedNetwork> listed;  ///< in place of a switch; at most one site has that
  double electricity_price = 0;
  double carbon_intensity = 0;
};

struct SiteLink {
  Name from;
  Name to;
  LinkType type;
};

/// A platform as the user describes it, in groups.
struct PlatformSpec {
  std::string currency;
  std::vector<Tier> tiers;
  std::vector<SiteLink> links;
  std::vector<std::string> warnings;
};

}  // namespace kumosim
