#pragma once

#include <string>
#include <vector>

#include "core/manifest.hpp"
#include "core/scratch_folder.hpp"

namespace kumosim {

/// Results are written into a hidden folder, and then take the place of all that the same command wrote before, or of
/// none. No other file of the target is touched.
class OutputFolder {
public:
  /// `names` are shell patterns for the files that will be written, so that a clash is found before the work is done.
  /// Throws InputError for one, for the folder of another command, and for an input that has been edited there.
  OutputFolder(const fs::path& target, std::string command, const std::vector<std::string>& names);

  /// Throws InputError if a file that the command reads is one of the earlier results.
  void check_not_replaced(const fs::path& input) const;
  /// Where to write until commit().
  [[nodiscard]] fs::path path() const { return scratch_->path() / "new"; }
  void commit();

private:
  [[noreturn]] void refuse(const std::string& cause) const;
  [[nodiscard]] Manifest read_manifest() const;
  void check_free(const std::string& name, const Manifest& old) const;
  [[nodiscard]] bool must_not_be_edited(const fs::path& name) const;
  void replace_files(const Manifest& fresh) const;
  [[nodiscard]] fs::path name_for_edited(const fs::path& name) const;

  std::string command_;
  fs::path shown_;
  fs::path target_;
  std::optional<ScratchFolder> scratch_;
};

/// A shell pattern that matches just this name.
std::string exact_pattern(std::string_view name);

}  // namespace kumosim
