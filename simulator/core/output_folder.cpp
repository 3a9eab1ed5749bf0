#include "core/output_folder.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "core/error.hpp"

namespace kumosim {
namespace {

/// Renames that are undone unless they are all kept.
class Renames {
public:
  Renames() = default;
  Renames(const Renames&) = delete;
  Renames& operator=(const Renames&) = delete;
  ~Renames() {
    std::error_code ignored;
    for (auto made = made_.rbegin(); made != made_.rend(); ++made) fs::rename(made->second, made->first, ignored);
  }

  void rename(const fs::path& from, const fs::path& to) {
    fs::create_directories(to.parent_path());
    fs::rename(from, to);
    made_.emplace_back(from, to);
  }
  void keep() { made_.clear(); }

private:
  std::vector<std::pair<fs::path, fs::path>> made_;
};

/// The file that a reader starts from comes last, so that it is never there without the others.
std::vector<std::string> in_order_of_writing(const Manifest& manifest) {
  std::vector<std::string> names;
  for (const auto& [name, print] : manifest.files) names.push_back(name);
  std::stable_partition(names.begin(), names.end(),
                        [](const std::string& name) { return name != "summary.json" && name != "runs.csv"; });
  return names;
}

/// What is there of the names that a pattern matches. Only its last step may have wildcards.
std::vector<std::string> names_matching(const fs::path& folder, const fs::path& pattern) {
  if (!is_plainly_below(folder, pattern)) return {pattern};
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder / pattern.parent_path(), missing)) {
    const fs::path name = entry.path().filename();
    if (fnmatch(pattern.filename().c_str(), name.c_str(), 0) == 0) names.push_back(pattern.parent_path() / name);
  }
  return names;
}

void remove_emptied_folders(const fs::path& target, const Manifest& old) {
  for (const auto& [name, print] : old.files) {
    fs::path folder = fs::path(name).parent_path();
    while (!folder.empty() && rmdir((target / folder).c_str()) == 0) folder = folder.parent_path();
  }
}

}  // namespace

std::string exact_pattern(std::string_view name) {
  std::string pattern;
  for (const char letter : name) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

OutputFolder::OutputFolder(const fs::path& target, std::string command, const std::vector<std::string>& names)
    : command_(std::move(command)), shown_(target) {
  if (target.empty()) throw InputError({}, "the output folder has no name");
  target_ = fs::weakly_canonical(fs::absolute(target));
  if (!target_.has_filename()) target_ = target_.parent_path();
  const Manifest old = read_manifest();
  for (const std::string& pattern : names) {
    for (const std::string& name : names_matching(target_, pattern)) check_free(name, old);
  }
  for (const auto& [name, print] : old.files) {
    if (must_not_be_edited(name) && old.is_edited(target_, name))
      refuse(name + " has been edited since kumosim wrote it");
  }
  // Beside a target that is not there yet, so that a failure leaves nothing.
  if (fs::exists(target_)) {
    scratch_.emplace(target_, ".kumosim-partial-");
  } else {
    fs::path parent = target_.parent_path();
    while (!fs::exists(parent)) parent = parent.parent_path();
    scratch_.emplace(parent, fmt::format(".{}.kumosim-partial-", target_.filename().string()));
  }
  fs::create_directory(path());
}

void OutputFolder::check_not_replaced(const fs::path& input) const {
  if (input.empty()) return;
  const std::string name = fs::weakly_canonical(fs::absolute(input)).lexically_relative(target_);
  if (read_manifest().files.contains(name))
    refuse(fmt::format("the results would replace {}, which is an input", name));
}

void OutputFolder::refuse(const std::string& cause) const {
  throw InputError(Location::of_file(shown_), cause + "; choose another --out");
}

Manifest OutputFolder::read_manifest() const {
  if (fs::exists(target_) && !fs::is_directory(target_)) refuse("this is not a folder of kumosim results");
  Manifest manifest = Manifest::read(target_);
  if (!manifest.command.empty() && manifest.command != command_)
    refuse("this folder holds what another kumosim command wrote");
  return manifest;
}

void OutputFolder::check_free(const std::string& name, const Manifest& old) const {
  if (old.files.contains(name)) return;
  const bool has_plain_way = is_plainly_below(target_, name);
  if (has_plain_way && !fs::exists(fs::symlink_status(target_ / name))) return;
  const std::string in_the_way = has_plain_way ? name : fs::path(name).parent_path().string();
  refuse(fmt::format("{}the results would replace {}, which kumosim did not write",
                     old.command.empty() ? "this is not a folder of kumosim results, and " : "", in_the_way));
}

/// Such a file may be in use under its name. Any other that has been edited is kept under another.
bool OutputFolder::must_not_be_edited(const fs::path& name) const {
  if (command_ == "sweep") return false;
  const bool is_input = command_ == "import" || *name.begin() == "inputs";
  return is_input || name.extension() == ".yaml" || name.extension() == ".gp" || name.extension() == ".dot";
}

fs::path OutputFolder::name_for_edited(const fs::path& name) const {
  fs::path kept = name;
  while (fs::exists(fs::symlink_status(target_ / kept))) kept.replace_extension(".edited" + name.extension().string());
  return kept;
}

void OutputFolder::commit() {
  const Manifest fresh = Manifest::of_all_in(path(), command_);
  write_file(path() / Manifest::file_name, fresh.text());
  const Uninterrupted uninterrupted;
  if (!fs::exists(target_)) {
    fs::create_directories(target_.parent_path());
    std::error_code has_appeared;
    fs::rename(path(), target_, has_appeared);
    if (!has_appeared) return;
  }
  try {
    replace_files(fresh);
  } catch (const InputError& clash) {
    // Something has come in the way meanwhile. The work is not thrown away for that.
    const std::string kept = fmt::format("kumosim-{}", getpid());
    fs::rename(path(), target_ / kept);
    throw InputError({clash.what(), "This time the results are in " + (shown_ / kept).string()});
  }
}

void OutputFolder::replace_files(const Manifest& fresh) const {
  const FileLock lock(target_);
  lock.take();
  const Manifest old = read_manifest();
  for (const auto& [name, print] : fresh.files) check_free(name, old);
  // After a kill in the steps below, the next command must know the files of both runs for its own.
  Manifest both = fresh;
  both.files.insert(old.files.begin(), old.files.end());
  for (auto& [name, print] : both.files) print = "-";
  const fs::path aside = scratch_->path() / "old";
  write_file(scratch_->path() / "both", both.text());

  Renames renames;
  std::vector<std::string> leaving = in_order_of_writing(old);
  std::ranges::reverse(leaving);
  std::erase_if(leaving, [&](const std::string& name) {
    if (!old.is_edited(target_, name)) return false;
    const fs::path kept = name_for_edited(name);
    renames.rename(target_ / name, target_ / kept);
    fmt::print(stderr, "warning: your changes to {} are kept as {}\n", (shown_ / name).string(),
               (shown_ / kept).string());
    return true;
  });
  const fs::path manifest = target_ / Manifest::file_name;
  if (fs::exists(manifest)) renames.rename(manifest, aside / Manifest::file_name);
  renames.rename(scratch_->path() / "both", manifest);
  for (const std::string& name : leaving) renames.rename(target_ / name, aside / name);
  for (const std::string& name : in_order_of_writing(fresh)) renames.rename(path() / name, target_ / name);
  fs::rename(path() / Manifest::file_name, manifest);
  renames.keep();
  remove_emptied_folders(target_, old);
}

}  // namespace kumosim
