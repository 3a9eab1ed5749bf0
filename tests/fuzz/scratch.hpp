#pragma once

#include <unistd.h>

#include <cstdint>

#include "core/files.hpp"

namespace kumosim::fuzz {

/// A folder for this process, removed at exit.
inline const fs::path& scratch_folder() {
  static const struct Folder {
    fs::path path = fs::temp_directory_path() / ("kumosim-fuzz-" + std::to_string(getpid()));
    ~Folder() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
  } folder;
  fs::create_directories(folder.path);
  return folder.path;
}

inline fs::path as_file(const std::uint8_t* data, std::size_t size) {
  fs::path path = scratch_folder() / "input";
  write_file(path, {reinterpret_cast<const char*>(data), size});
  return path;
}

}  // namespace kumosim::fuzz
