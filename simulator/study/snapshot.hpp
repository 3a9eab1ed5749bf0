#pragma once

#include <map>

#include "core/files.hpp"

namespace kumosim {

/// Copies of the files that a sweep's runs read, each as it was when it was first needed. Many processes may add to it.
class Snapshot {
public:
  explicit Snapshot(const fs::path& folder) : folder_(fs::absolute(folder)) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  /// Below this, each copy has the whole path of its file.
  [[nodiscard]] fs::path root() const { return folder_ / "files"; }
  /// Whether it is there or not.
  [[nodiscard]] fs::path copy_of(const fs::path& file) const;
  /// Copies the file unless that has been done, and returns the copy's fingerprint. It is empty if there is no such
  /// file.
  const std::string& take(const fs::path& file);

private:
  fs::path folder_;
  std::map<fs::path, std::string> fingerprints_;
};

}  // namespace kumosim
