#pragma once

#include "core/files.hpp"

namespace kumosim {

/// The folder of a sweep, held by one sweep at a time. Its tables are replaced only by whole ones.
class SweepFolder {
public:
  /// Throws InputError if the folder holds something else, or another sweep is using it.
  explicit SweepFolder(fs::path path);
  SweepFolder(const SweepFolder&) = delete;
  SweepFolder& operator=(const SweepFolder&) = delete;
  ~SweepFolder();

  static fs::path journal_in(const fs::path& path) { return path / "journal"; }
  /// An empty folder in which to write the tables.
  [[nodiscard]] fs::path begin_tables() const;
  /// Puts them in place, and removes those that an earlier sweep wrote and this one did not.
  void commit_tables() const;

private:
  fs::path path_;
  int lock_ = -1;
};

}  // namespace kumosim
