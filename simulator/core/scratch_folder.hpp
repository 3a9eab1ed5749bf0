#pragma once

#include <csignal>
#include <optional>
#include <string>

#include "core/file_lock.hpp"
#include "core/files.hpp"

namespace kumosim {

/// A new folder that is removed with this object, or by Ctrl-C, SIGTERM or a hang-up. One that a kill has left is
/// removed when the next with its prefix is made beside it.
class ScratchFolder {
public:
  ScratchFolder(const fs::path& parent, const std::string& prefix);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

private:
  fs::path path_;
  std::optional<FileLock> lock_;
};

/// Holds those signals back while it lives, for steps that must not be left half done.
class Uninterrupted {
public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

private:
  sigset_t before_{};
};

}  // namespace kumosim
