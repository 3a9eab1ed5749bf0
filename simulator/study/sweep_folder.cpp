#include "study/sweep_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

constexpr const char* marker_name = ".kumosim-sweep";
constexpr const char* staging_name = ".partial";
constexpr const char* written_name = ".written";

/// A plot's script is meant to be edited, so it is listed with a fingerprint.
std::string listed(const fs::path& folder, const fs::path& name) {
  return (name.extension() == ".gp" ? fingerprint_file(folder / name) : "-") + " " + name.string();
}

void set_aside(const fs::path& script) {
  fs::path kept = script;
  while (fs::exists(kept)) kept.replace_extension(".edited.gp");
  fs::rename(script, kept);
  fmt::print(stderr, "warning: your changes to {} are kept as {}\n", script.string(), kept.string());
}

}  // namespace

SweepFolder::SweepFolder(fs::path path) : path_(std::move(path)) {
  if (path_.empty() ||
      (fs::exists(path_) && (!fs::is_directory(path_) || !(fs::is_empty(path_) || fs::exists(path_ / marker_name))))) {
    throw InputError(Location::of_file(path_), "this is not the folder of a kumosim sweep; choose another --out");
  }
  fs::create_directories(path_);
  lock_ = open((path_ / marker_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) throw std::system_error(errno, std::generic_category(), "cannot write in " + path_.string());
  if (flock(lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(lock_);
  throw InputError(Location::of_file(path_), "another sweep is using this folder");
}

SweepFolder::~SweepFolder() {
  std::error_code ignored;
  fs::remove_all(path_ / staging_name, ignored);
  close(lock_);
}

fs::path SweepFolder::begin_tables() const {
  fs::remove_all(path_ / staging_name);
  fs::create_directory(path_ / staging_name);
  return path_ / staging_name;
}

void SweepFolder::commit_tables() const {
  const fs::path staging = path_ / staging_name;
  const std::set<std::string> fresh = files_below(staging);
  std::string listing;
  for (const std::string& name : fresh) listing += listed(staging, name) + "\n";
  write_file(staging / written_name, listing);
  const std::set<std::string> present = files_below(path_);
  const std::vector<std::string> lines =
      split(present.contains(written_name) ? read_file(path_ / written_name, limits::table_bytes) : "", '\n');
  for (const std::string& line : lines) {
    const std::string old = line.substr(line.find(' ') + 1);
    if (!present.contains(old)) continue;
    if (line != listed(path_, old)) set_aside(path_ / old);
    if (!fresh.contains(old)) fs::remove(path_ / old);
  }
  fs::rename(staging / written_name, path_ / written_name);
  for (const std::string& name : fresh) {
    fs::create_directories((path_ / name).parent_path());
    fs::rename(staging / name, path_ / name);
  }
}

}  // namespace kumosim
