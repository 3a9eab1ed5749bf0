#include "policy/conversation.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "core/installation.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

using Json = nlohmann::json;
constexpr int protocol_version = 1;

std::string line_of(const Json& message) { return message.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace

Conversation::~Conversation() {
  if (process_) process_->finish(Process::Clock::now() + std::chrono::milliseconds(500));
}

Process::Clock::time_point Conversation::deadline_from_now() const {
  return Process::Clock::now() + std::chrono::milliseconds(static_cast<long>(std::min(command_.timeout, 1e9) * 1000));
}

void Conversation::finish() {
  if (!process_) return;
  const auto deadline = deadline_from_now();
  const std::optional<std::string> failure = std::exchange(process_, nullptr)->finish(deadline);
  if (!failure) return;
  const std::string advice = fmt::format("; its timeout is {}", format_quantity(command_.timeout, Unit::time));
  throw std::runtime_error(fmt::format("the {} command {} after the run had ended{}", kind_, *failure,
                                       Process::Clock::now() >= deadline ? advice : ""));
}

Json Conversation::ask(const Json& question, const ClusterView& cluster, std::string about) {
  constexpr std::size_t longest_answer = 64'000'000;
  about_ = std::move(about);
  const auto deadline = deadline_from_now();
  std::string message = process_ ? "" : start(cluster);
  message += line_of(question);
  Process::Io state = process_->send(message, deadline);
  std::string& output = process_->output();
  std::size_t end = 0;
  for (std::size_t searched = 0;
       (end = output.find('\n', searched)) == std::string::npos && state == Process::Io::done;) {
    searched = output.size();
    if (searched > longest_answer) fail("wrote a line without end");
    state = process_->receive(deadline);
  }
  if (state == Process::Io::timed_out)
    fail(fmt::format("gave no answer within {}; does it flush its output?",
                     format_quantity(command_.timeout, Unit::time)));
  if (state == Process::Io::closed) fail(process_->finish(deadline).value_or("exited") + " before it answered");
  answer_ = output.substr(0, end);
  output.erase(0, end + 1);
  if (!output.empty())
    fail("wrote more than one line, starting " + in_quotes(answer_) + "; print other things to standard error");
  Json answer = answer_.find(std::string(16, '[')) == std::string::npos ? Json::parse(answer_, nullptr, false) : Json();
  if (!answer.is_object()) refuse("which is not a JSON object");
  return answer;
}

std::size_t Conversation::index(const Json& value, std::size_t count, const char* what) {
  if (!value.is_number_unsigned() || value.get<std::size_t>() >= count)
    refuse(fmt::format("which names no {} that it was offered", what));
  return value.get<std::size_t>();
}

void Conversation::refuse(const std::string& cause) { fail(fmt::format("answered {}, {}", in_quotes(answer_), cause)); }

std::string Conversation::start(const ClusterView& cluster) {
  const char* inherited = std::getenv("PYTHONPATH");
  const std::string module_folder = shipped_folder() / "python";
  const std::string path = inherited != nullptr ? inherited + std::string(":") : "";
  if ((":" + path).find(":" + module_folder + ":") == std::string::npos) {
    setenv("PYTHONPATH", (path + module_folder).c_str(), 1);
  }
  process_ = std::make_unique<Process>(command_.words, command_.folder, false);
  Random random = cluster.random.child(UINT64_MAX);
  return line_of({{"type", "hello"},
                  {"protocol", protocol_version},
                  {"policy", kind_},
                  {"seed", random() >> 32U},
                  {"currency", cluster.platform().spec->currency}});
}

void Conversation::fail(const std::string& cause) {
  process_.reset();
  throw std::runtime_error(fmt::format("the {} command, asked about {}, {}", kind_, about_, cause));
}

}  // namespace kumosim
