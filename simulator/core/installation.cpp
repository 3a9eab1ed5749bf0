#include "core/installation.hpp"

namespace kumosim {

namespace fs = std::filesystem;

std::string_view version() { return KUMOSIM_VERSION; }

fs::path program_path() { return fs::read_symlink("/proc/self/exe"); }

fs::path shipped_folder() {
  const fs::path beside = program_path().parent_path();
  for (const fs::path& folder : {beside / "share/kumosim", beside.parent_path() / "share/kumosim"}) {
    if (fs::exists(folder / "scenarios")) return folder;
  }
  return KUMOSIM_DATA;
}

fs::path find_or_shipped(const fs::path& folder, const fs::path& name, std::string_view kind) {
  std::error_code unreadable;
  fs::path given = folder / name;
  if (fs::exists(given, unreadable) && !fs::is_directory(given, unreadable)) return given;
  for (const fs::path& shipped :
       {shipped_folder() / kind / name, shipped_folder() / kind / (name.string() + ".yaml"), shipped_folder() / name}) {
    if (fs::is_regular_file(shipped, unreadable)) return fs::canonical(shipped);
  }
  return given;
}

}  // namespace kumosim
