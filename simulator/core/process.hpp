#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace kumosim {

/// A child in a process group of its own, joined to us by its standard input and output. The whole group is killed
/// when this object goes, and the child dies with us if we are killed.
class Process {
public:
  using Clock = std::chrono::steady_clock;

  /// Runs `work` in a copy of this process and exits with what it returns.
  explicit Process(const std::function<int()>& work);
  /// Runs a program in a folder, without a shell.
  Process(const std::vector<std::string>& command, const fs::path& folder, bool capture_errors);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  enum class Io { done, closed, timed_out };
  Io send(std::string_view text, Clock::time_point deadline);
  /// Waits for output and appends it to output().
  Io receive(Clock::time_point deadline);
  [[nodiscard]] std::string& output() { return output_; }
  /// For poll().
  [[nodiscard]] int descriptor() const { return socket_; }

  /// Closes the child's input, gives it until the deadline to finish, and kills what is left. Returns why it
  /// failed, or nothing if it exited with status 0.
  std::optional<std::string> finish(Clock::time_point deadline);

private:
  [[nodiscard]] bool wait_for(short event, Clock::time_point deadline) const;

  pid_t id_ = 0;
  int socket_ = -1;
  std::string output_;
};

/// Runs a program to its end and returns what it printed. Throws if it fails.
std::string run_program(const std::vector<std::string>& command, const fs::path& folder);
bool is_installed(const std::string& program);

}  // namespace kumosim
