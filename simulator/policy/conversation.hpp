#pragma once

#include <nlohmann/json.hpp>

#include "core/process.hpp"
#include "policy/command.hpp"

namespace kumosim {

/// One question to a policy's program and one answer at a time, each a line of JSON. Any fault kills the program.
class Conversation {
public:
  Conversation(Command command, const char* kind) : command_(std::move(command)), kind_(kind) {}
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  /// `about` names what is being decided, for errors.
  nlohmann::json ask(const nlohmann::json& question, const ClusterView& cluster, std::string about);
  /// The value as an index below `count`.
  std::size_t index(const nlohmann::json& value, std::size_t count, const char* what);
  /// Closes the program's input, and waits for it to exit. Throws unless it does so in time and with status 0.
  void finish();
  /// Throws an error that quotes the last answer.
  [[noreturn]] void refuse(const std::string& cause);

private:
  [[nodiscard]] Process::Clock::time_point deadline_from_now() const;
  std::string start(const ClusterView& cluster);
  [[noreturn]] void fail(const std::string& cause);

  Command command_;
  const char* kind_;
  std::unique_ptr<Process> process_;
  std::string about_;
  std::string answer_;
};

}  // namespace kumosim
