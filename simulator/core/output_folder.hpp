#pragma once

#include <string>

#include "core/files.hpp"

namespace kumosim {

/// Results are written into a hidden folder beside their target and put in place by one rename, so the target is
/// always whole. Only a folder that kumosim made is replaced, and files that the user added to it are kept.
class OutputFolder {
public:
  /// `command` is that which writes it: one command does not replace the folder of another.
  OutputFolder(const fs::path& target, std::string command);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where to write until commit().
  [[nodiscard]] const fs::path& path() const { return staging_; }
  void commit();

private:
  /// Returns the files in the target that kumosim did not write. Throws if it must not be replaced.
  std::set<std::string> check_target() const;

  std::string command_;
  fs::path shown_;
  fs::path target_;
  fs::path staging_;
};

}  // namespace kumosim
