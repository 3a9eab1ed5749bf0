#include "core/process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

#include "core/text.hpp"

namespace kumosim {
namespace {

int become(const std::vector<std::string>& command, const fs::path& folder, bool capture_errors) {
  if (capture_errors) dup2(STDOUT_FILENO, STDERR_FILENO);
  std::vector<std::string> words = command;
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  if (folder.empty() || chdir(folder.c_str()) == 0) execvp(arguments[0], arguments.data());
  fmt::print(stderr, "cannot start {}: {}\n", command[0], std::strerror(errno));
  return 127;
}

}  // namespace

Process::Process(const std::function<int()>& work) {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 || (id_ = fork()) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  if (id_ > 0) {
    setpgid(id_, id_);
    close(ends[1]);
    socket_ = ends[0];
    return;
  }
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGTTOU, SIG_IGN);  // it may write errors to the terminal from outside the foreground group
  dup2(ends[1], STDIN_FILENO);
  dup2(ends[1], STDOUT_FILENO);
  closefrom(STDERR_FILENO + 1);
  int status = 1;
  try {
    status = work();
  } catch (const std::exception& failure) {
    fmt::print("{}\n", failure.what());
  }
  std::fflush(stdout);
  _exit(status);
}

Process::Process(const std::vector<std::string>& command, const fs::path& folder, bool capture_errors)
    : Process([&] { return become(command, folder, capture_errors); }) {}

Process::~Process() {
  if (id_ > 0) {
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(socket_);
}

bool Process::wait_for(short event, Clock::time_point deadline) const {
  for (pollfd watched{socket_, event, 0};;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (poll(&watched, 1, static_cast<int>(std::clamp<decltype(+left)>(left, 0, 60'000))) > 0) return true;
    if (left <= 0) return false;
  }
}

Process::Io Process::send(std::string_view text, Clock::time_point deadline) {
  while (!text.empty()) {
    const ssize_t sent = ::send(socket_, text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN) return Io::closed;
    if (sent < 0 && !wait_for(POLLOUT, deadline)) return Io::timed_out;
    if (sent > 0) text.remove_prefix(static_cast<std::size_t>(sent));
  }
  return Io::done;
}

Process::Io Process::receive(Clock::time_point deadline) {
  if (!wait_for(POLLIN, deadline)) return Io::timed_out;
  std::array<char, 1 << 14> buffer{};
  const ssize_t count = read(socket_, buffer.data(), buffer.size());
  if (count <= 0) return Io::closed;
  output_.append(buffer.data(), static_cast<std::size_t>(count));
  return Io::done;
}

std::optional<std::string> Process::finish(Clock::time_point deadline) {
  shutdown(socket_, SHUT_WR);
  // The child is left unreaped until its group is killed, so that the group's number cannot be reused meanwhile.
  siginfo_t ending{};
  const auto runs = [&] {
    return waitid(P_PID, static_cast<id_t>(id_), &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid == 0;
  };
  // What it has started may keep its output open for longer.
  constexpr std::chrono::milliseconds between_looks(20);
  std::chrono::microseconds pause(50);
  while (runs() && Clock::now() < deadline) {
    if (receive(Clock::now() + between_looks) != Io::closed) continue;
    std::this_thread::sleep_for(pause);
    pause = std::min<std::chrono::microseconds>(2 * pause, between_looks);
  }
  kill(-id_, SIGKILL);
  while (receive(Clock::now()) == Io::done && Clock::now() < deadline) {
  }
  waitpid(std::exchange(id_, 0), nullptr, 0);
  if (ending.si_pid == 0) return "did not finish in time";
  if (ending.si_code != CLD_EXITED) return fmt::format("was killed by a signal ({})", strsignal(ending.si_status));
  if (ending.si_status != 0) return fmt::format("exited with status {}", ending.si_status);
  return {};
}

std::string run_program(const std::vector<std::string>& command, const fs::path& folder) {
  Process process(command, folder, true);
  if (const auto failure = process.finish(Process::Clock::time_point::max())) {
    throw std::runtime_error(fmt::format("{} {}: {}", command[0], *failure, trim(process.output())));
  }
  return process.output();
}

bool is_installed(const std::string& program) {
  const char* path = std::getenv("PATH");
  return std::ranges::any_of(split(path != nullptr ? path : "", ':'), [&](const std::string& folder) {
    return access((fs::path(folder) / program).c_str(), X_OK) == 0;
  });
}

}  // namespace kumosim
