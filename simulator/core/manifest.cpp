#include "core/manifest.hpp"

#include <fmt/format.h>

#include "core/fingerprint.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

constexpr std::string_view fingerprint_mark = "xxh3:";

// Version 0.1 listed a sweep's files apart, and took its fingerprints with the standard library's hash.
constexpr const char* sweep_list_of_0_1 = ".written";

std::string fingerprint_of_0_1(const fs::path& path) {
  const auto hash = [](std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>{}(bytes)); };
  InputFile file(path, SIZE_MAX);
  std::string digest = hash("");
  for (std::string_view piece = file.next(); !piece.empty(); piece = file.next()) {
    digest += hash(piece);
    digest = hash(digest);
  }
  return digest;
}

std::string manifest_text_in(const fs::path& folder) {
  if (fs::is_regular_file(folder / Manifest::file_name))
    return read_file(folder / Manifest::file_name, limits::table_bytes);
  if (!fs::exists(folder / Manifest::sweep_lock_name)) return "";
  if (!fs::exists(folder / sweep_list_of_0_1)) return "sweep";
  return fmt::format("sweep\n- {}\n{}", sweep_list_of_0_1, read_file(folder / sweep_list_of_0_1, limits::table_bytes));
}

}  // namespace

bool is_plainly_below(const fs::path& folder, const fs::path& name) {
  if (name.is_absolute()) return false;
  fs::path way = folder;
  for (const fs::path& step : name.parent_path()) {
    way /= step;
    const fs::file_status status = fs::symlink_status(way);
    if (step == ".." || (fs::exists(status) && !fs::is_directory(status))) return false;
  }
  return true;
}

Manifest Manifest::read(const fs::path& folder) {
  const std::vector<std::string> lines = split(manifest_text_in(folder), '\n');
  Manifest manifest{lines[0], {}};
  for (const std::string& line : lines) {
    const std::size_t space = line.find(' ');
    if (space == std::string::npos) continue;
    const std::string name = line.substr(space + 1);
    if (is_plainly_below(folder, name) && fs::is_regular_file(fs::symlink_status(folder / name)))
      manifest.files[name] = line.substr(0, space);
  }
  return manifest;
}

Manifest Manifest::of_all_in(const fs::path& folder, std::string command) {
  Manifest manifest{std::move(command), {}};
  for (const fs::path name : files_below(folder)) {
    // These differ from run to run, and the manifest must not.
    const bool varies = name.filename() == "timing.json" || name.extension() == ".pdf";
    manifest.files[name] = varies ? "-" : std::string(fingerprint_mark) + fingerprint_file(folder / name);
  }
  return manifest;
}

std::string Manifest::text() const {
  std::string text = command + "\n";
  for (const auto& [name, print] : files) text += fmt::format("{} {}\n", print, name);
  return text;
}

bool Manifest::is_edited(const fs::path& folder, const std::string& name) const {
  const std::string& print = files.at(name);
  if (print == "-") return false;
  if (!print.starts_with(fingerprint_mark)) return print != fingerprint_of_0_1(folder / name);
  return print.substr(fingerprint_mark.size()) != fingerprint_file(folder / name);
}

}  // namespace kumosim
