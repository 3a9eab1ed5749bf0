#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"

namespace kumosim {

/// A SimGrid platform file, made ready for SimGrid's loader.
struct ScreenedPlatform {
  std::string text;       ///< without what would have the loader open other files or change its settings
  std::string name;       ///< of the outermost zone
  std::size_t hosts = 0;  ///< that it lists, those of radicals included
  std::map<std::string, std::string> bandwidths;  ///< as written, by link
  std::vector<std::string> warnings;              ///< one for each kind of thing that is not carried over
};

/// Throws InputError if the file is no platform, or if its times could not be kept.
ScreenedPlatform screen_platform(const fs::path& path);

}  // namespace kumosim
