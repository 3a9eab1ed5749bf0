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

/// A group of like sites.
struct Tier {
  Name name;
  std::size_t count = 1;
  bool numbered = false;
  Name parent;
  LinkType uplink;
  std::vector<NodeType> nodes;
  std::vector<FabricType> fabrics;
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
};

}  // namespace kumosim
