#pragma once

#include <string>
#include <vector>

#include "model/platform.hpp"

/// Parts of a platform are named by paths, as `cloud-0/gpu-server-2/gpu-0`. Leaving out an index selects the group.
namespace kumosim {

std::string name_of(const Platform& platform, SiteId site);
std::string name_of(const Platform& platform, NodeId node);
std::string name_of(const Platform& platform, DeviceId device);
std::string name_of(const Platform& platform, LinkId link);
std::string name_of(const Platform& platform, FabricId fabric);
std::string name_of(const Platform& platform, const Place& place);

/// "uplink", "nic", "cable" and so on.
std::string_view role_name(const Link& link);
SiteId site_of(const Platform& platform, const Link& link);

/// A site, node or device, or else a link, or else a switch of a fabric.
struct Part {
  Place place;
  LinkId link;
  FabricId fabric{};
  std::uint32_t vertex = 0;  ///< the switch's

  bool operator==(const Part&) const = default;
  [[nodiscard]] bool is_place() const { return !link.valid() && !fabric.valid(); }
};
std::string name_of(const Platform& platform, const Part& part);

/// These throw ValueError, with the nearest valid name, if nothing has the name.
IdRange<SiteId> select_sites(const Platform& platform, std::string_view name);
std::vector<Part> select_parts(const Platform& platform, std::string_view path);
/// Sites or nodes.
std::vector<Place> select_places(const Platform& platform, std::string_view path);
Place find_place(const Platform& platform, std::string_view path);
/// The devices of one site that `node-group` or `node-group/kind` names. Throws InputError.
std::vector<DeviceId> select_devices(const Platform& platform, SiteId site, const Name& path);

}  // namespace kumosim
