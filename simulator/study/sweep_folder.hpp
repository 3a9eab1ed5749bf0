#pragma once

#include "core/output_folder.hpp"

namespace kumosim {

/// The folder of a sweep, held by one sweep at a time.
class SweepFolder {
public:
  /// `names` are as for OutputFolder. Throws InputError for a clash, or if another sweep is using the folder.
  SweepFolder(const fs::path& path, std::vector<std::string> names);

  static fs::path journal_in(const fs::path& path) { return path / "journal"; }
  static fs::path slurm_in(const fs::path& path) { return path / "slurm"; }
  [[nodiscard]] OutputFolder& tables() { return *tables_; }

private:
  std::optional<FileLock> lock_;
  std::optional<OutputFolder> tables_;
};

}  // namespace kumosim
