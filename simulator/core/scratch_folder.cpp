#include "core/scratch_folder.hpp"

#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <vector>

namespace kumosim {
namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP};
constexpr const char* lock_name = "lock";

/// What the handler of signals removes. It changes only while they are held back.
struct {
  std::vector<const char*> paths;
  pid_t owner = 0;  // a copy of the process inherits the handler, but not the folders
} scratch_folders;

/// std::filesystem is not safe in a handler.
void remove_with_rm(const char* path) {
  std::array<const char*, 5> words{"rm", "-rf", "--", path, nullptr};
  pid_t child = 0;
  if (posix_spawnp(&child, "rm", nullptr, nullptr, const_cast<char**>(words.data()), environ) == 0)
    waitpid(child, nullptr, 0);
}

void remove_scratch_and_end(int signal) {
  constexpr int tries = 3;  // a program that we started may still be writing there
  for (const char* path : scratch_folders.paths) {
    for (int i = 0; i < tries && getpid() == scratch_folders.owner && access(path, F_OK) == 0; ++i)
      remove_with_rm(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

sigset_t ending_set() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : ending_signals) sigaddset(&set, signal);
  return set;
}

/// A signal that is ignored, as under nohup, stays so.
void handle_ending_signals() {
  scratch_folders.owner = getpid();
  for (const int signal : ending_signals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = remove_scratch_and_end;
    action.sa_mask = ending_set();
    sigaction(signal, &action, nullptr);
  }
}

void remove_abandoned(const fs::path& parent, const std::string& prefix) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    const std::string name = entry.path().filename();
    const bool is_ours = name.starts_with(prefix) && name.size() > prefix.size() &&
                         name.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
    if (!is_ours || !fs::is_directory(entry.symlink_status()) || access(entry.path().c_str(), W_OK) != 0) continue;
    // One that has no lock yet is being made, if its process is there.
    const bool has_lock = fs::exists(entry.path() / lock_name, ignored);
    const bool is_abandoned = has_lock ? FileLock(entry.path() / lock_name).try_to_take()
                                       : !fs::exists("/proc/" + name.substr(prefix.size()), ignored);
    if (is_abandoned) fs::remove_all(entry.path(), ignored);
  }
}

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent, const std::string& prefix) {
  fs::create_directories(parent);
  remove_abandoned(parent, prefix);
  const Uninterrupted uninterrupted;
  // Another machine may have a process of the same number.
  std::string name = prefix + std::to_string(getpid());
  while (!fs::create_directory(parent / name)) name += "0";
  path_ = fs::absolute(parent / name);
  handle_ending_signals();
  scratch_folders.paths.push_back(path_.c_str());
  lock_.emplace(path_ / "lock-to-be");
  lock_->take();
  fs::rename(path_ / "lock-to-be", path_ / lock_name);
}

ScratchFolder::~ScratchFolder() {
  const Uninterrupted uninterrupted;
  std::erase(scratch_folders.paths, path_.c_str());
  lock_.reset();  // a network file system does not remove a file that is open
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

Uninterrupted::Uninterrupted() {
  const sigset_t held = ending_set();
  sigprocmask(SIG_BLOCK, &held, &before_);
}

Uninterrupted::~Uninterrupted() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace kumosim
