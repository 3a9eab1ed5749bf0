#pragma once

#include <string>

#include "core/files.hpp"

namespace kumosim {

/// Results are written into a hidden folder beside their target and put in place by one rename, so the target is
/// always whole. Only a folder that kumosim made is replaced, and files that the user added to it are kept.
class OutputFolder {
public:
  explicit OutputFolder(const fs::path& target);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where to write until commit().
  [[nodiscard]] const fs::path& path() const { return staging_; }
  void commit();

private:
  void check_target() const;
  void keep_users_files() const;

  fs::path shown_;
  fs::path target_;
  fs::path staging_;
};

}  // namespace kumosim
