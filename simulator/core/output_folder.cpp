#include "core/output_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <set>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

/// Names the command, and lists the files that it wrote.
constexpr const char* manifest_name = ".kumosim";

/// Files that are meant to be edited have a fingerprint, so that edits are not lost.
std::string manifest_line(const fs::path& folder, const fs::path& name, const std::string& command) {
  const bool is_input = command == "import" || *name.begin() == "inputs";
  const bool editable =
      is_input || name.extension() == ".yaml" || name.extension() == ".gp" || name.extension() == ".dot";
  return (editable ? fingerprint_file(folder / name) : "-") + " " + name.string();
}

/// Removes what runs that were killed left behind.
void remove_leftovers(const fs::path& parent, const std::string& prefix) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix) || name.find_first_not_of("0123456789", prefix.size()) != std::string::npos) continue;
    if (!fs::exists("/proc/" + name.substr(prefix.size()), ignored)) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& target, std::string command) : command_(std::move(command)), shown_(target) {
  if (target.empty()) throw InputError({}, "the output folder has no name");
  target_ = fs::weakly_canonical(fs::absolute(target));
  if (!target_.has_filename()) target_ = target_.parent_path();
  check_target();
  const std::string prefix = fmt::format(".{}.kumosim-partial-", target_.filename().string());
  fs::create_directories(target_.parent_path());
  remove_leftovers(target_.parent_path(), prefix);
  staging_ = target_.parent_path() / (prefix + std::to_string(getpid()));
  fs::remove_all(staging_);
  fs::create_directory(staging_);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

std::set<std::string> OutputFolder::check_target() const {
  if (!fs::exists(target_)) return {};
  const auto refuse = [&](const std::string& cause) {
    throw InputError(Location::of_file(shown_), cause + "; choose another --out");
  };
  if (!fs::is_directory(target_) || !(fs::is_empty(target_) || fs::exists(target_ / manifest_name)))
    refuse("this is not a folder of kumosim results");
  if (fs::equivalent(target_, fs::current_path())) refuse("results cannot replace the current folder");
  std::set<std::string> added = files_below(target_);
  if (added.erase(manifest_name) == 0) return added;
  const std::vector<std::string> lines = split(read_file(target_ / manifest_name, limits::table_bytes), '\n');
  if (lines[0] != command_) refuse("this folder holds what another kumosim command wrote");
  for (const std::string& line : lines) {
    const std::string name = line.substr(line.find(' ') + 1);
    if (added.erase(name) > 0 && line != manifest_line(target_, name, command_))
      refuse(name + " has been edited since kumosim wrote it");
  }
  return added;
}

void OutputFolder::commit() {
  std::string manifest = command_ + "\n";
  for (const std::string& name : files_below(staging_)) manifest += manifest_line(staging_, name, command_) + "\n";
  write_file(staging_ / manifest_name, manifest);
  for (const std::string& name : check_target()) {
    if (fs::exists(staging_ / name))
      throw InputError(Location::of_file(shown_ / name),
                       "the results would replace this file, which kumosim did not write");
    fs::create_directories((staging_ / name).parent_path());
    fs::copy(target_ / name, staging_ / name, fs::copy_options::copy_symlinks);
  }
  if (!fs::exists(target_)) return fs::rename(staging_, target_);
  fs::permissions(staging_, fs::status(target_).permissions());
  if (renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
  // Network file systems cannot exchange two names in one step.
  const fs::path old = staging_.string() + "-old";
  fs::rename(target_, old);
  fs::rename(staging_, target_);
  fs::remove_all(old);
}

}  // namespace kumosim
