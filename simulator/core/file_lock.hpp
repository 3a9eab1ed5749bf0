#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <system_error>

namespace kumosim {

/// A lock on a folder, or on a file that is made if it is missing. It ends with this object or with the process, on any
/// machine.
class FileLock {
public:
  explicit FileLock(const std::filesystem::path& path) {
    const int how = std::filesystem::is_directory(path) ? O_RDONLY : O_RDWR | O_CREAT;
    file_ = open(path.c_str(), how | O_CLOEXEC, 0666);
    if (file_ < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { close(file_); }

  /// False if another has it. On a file system without locks, nobody ever does.
  [[nodiscard]] bool try_to_take() const { return flock(file_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }
  void take() const { flock(file_, LOCK_EX); }

private:
  int file_ = -1;
};

}  // namespace kumosim
