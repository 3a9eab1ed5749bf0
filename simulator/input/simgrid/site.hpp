#pragma once

#include "core/files.hpp"
#include "model/platform_spec.hpp"

namespace kumosim {

/// What the user adds to some hosts of a SimGrid platform.
struct HostAdditions {
  Name hosts;  ///< a zone, a cluster, a host, or a shell pattern of hosts
  std::optional<double> price;
  std::optional<double> memory;
  std::optional<Sharing> sharing;
  std::optional<Power> power;
  std::vector<DeviceType> devices;
};

struct SimGridSource {
  fs::path file;
  Name gateway;
  std::vector<HostAdditions> additions;
};

/// Adds the file's hosts, links and routes to a platform, as one site that is named after the outermost zone. The
/// platform may list that site already, to give it more. Throws InputError.
void add_simgrid_site(const SimGridSource& source, PlatformSpec& platform);

}  // namespace kumosim
