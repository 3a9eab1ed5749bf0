#include "study/policy_watch.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <random>

#include "core/fingerprint.hpp"
#include "core/installation.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

std::string on_one_line(const std::string& path) {
  return replace_all(replace_all(replace_all(path, "%", "%25"), "\t", "%09"), "\n", "%0a");
}

std::string path_from(const std::string& text) {
  return replace_all(replace_all(replace_all(text, "%0a", "\n"), "%09", "\t"), "%25", "%");
}

}  // namespace

PolicyWatch::PolicyWatch(Snapshot& snapshot, std::vector<fs::path> named)
    : snapshot_(snapshot),
      named_(std::move(named)),
      log_(snapshot.folder() / fmt::format("log-{:08x}{:08x}", std::random_device()(), std::random_device()())) {
  write_file(log_, "");
  std::string python_path = shipped_folder() / "python/sweep";
  if (const char* inherited = std::getenv("PYTHONPATH")) python_path += std::string(":") + inherited;
  setenv("PYTHONPATH", python_path.c_str(), 1);
  setenv("KUMOSIM_SNAPSHOT", snapshot.root().c_str(), 1);
  setenv("KUMOSIM_FILE_LOG", log_.c_str(), 1);
}

PolicyWatch::~PolicyWatch() {
  std::error_code ignored;
  fs::remove(log_, ignored);
}

std::string PolicyWatch::dependencies() const {
  std::map<std::string, std::set<fs::path>> by_use;
  for (const std::string& entry : split(read_file(log_, limits::table_bytes), '\0')) {
    const std::size_t space = entry.find(' ');
    if (space != std::string::npos) by_use[entry.substr(0, space)].insert(entry.substr(space + 1));
  }
  std::set<fs::path> read_in_place = by_use["read"];
  for (const fs::path& file : named_) read_in_place.insert(fs::weakly_canonical(file));
  for (const fs::path& file : read_in_place) {
    const bool was_there_at_first = fs::exists(snapshot_.copy_of(file));
    if (!was_there_at_first || by_use["copied"].contains(file) || by_use["wrote"].contains(file)) continue;
    if (fingerprint_file(file) == snapshot_.take(file)) continue;
    throw std::runtime_error(fmt::format(
        "{} has changed since the sweep began; if the command itself writes it, name it within a word, as --log=FILE",
        file.string()));
  }
  std::set<fs::path> loaded = by_use["copied"];
  loaded.merge(by_use["read"]);
  std::string line;
  for (const fs::path& file : loaded) line += fmt::format("\t{} {}", snapshot_.take(file), on_one_line(file));
  return line;
}

bool are_unchanged(std::string_view dependencies, Snapshot& snapshot) {
  for (const std::string& entry : split(dependencies, '\t')) {
    const std::size_t space = entry.find(' ');
    if (space == std::string::npos) continue;
    if (snapshot.take(path_from(entry.substr(space + 1))) != entry.substr(0, space)) return false;
  }
  return true;
}

}  // namespace kumosim
