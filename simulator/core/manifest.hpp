#pragma once

#include <map>
#include <string>

#include "core/files.hpp"

namespace kumosim {

/// The hidden file that says which command wrote a folder, and which files there are its own.
struct Manifest {
  static constexpr const char* file_name = ".kumosim";
  /// A sweep locks this file while it runs.
  static constexpr const char* sweep_lock_name = ".kumosim-sweep";

  /// It has no command if kumosim has not written there. Files that are gone, or no longer plain files, are left out.
  static Manifest read(const fs::path& folder);
  /// Of all files in a folder that holds nothing else.
  static Manifest of_all_in(const fs::path& folder, std::string command);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_edited(const fs::path& folder, const std::string& name) const;

  std::string command;
  std::map<std::string, std::string> files;  ///< each name with its fingerprint, or "-"
};

/// Whether only real folders, or nothing yet, lie on the way from a folder to a name below it.
bool is_plainly_below(const fs::path& folder, const fs::path& name);

}  // namespace kumosim
