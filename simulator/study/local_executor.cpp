#include "study/local_executor.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <list>

#include "core/process.hpp"
#include "core/progress.hpp"
#include "core/text.hpp"
#include "study/policy_watch.hpp"
#include "study/run.hpp"

namespace kumosim {
namespace {

using Clock = Process::Clock;
constexpr std::string_view result_mark = "\nresult ";

int run_and_print(LoadedScenario loaded, Snapshot& snapshot) {
  std::optional<PolicyWatch> watch;
  if (loaded.has_commands) watch.emplace(snapshot, loaded.programs);
  const Summary summary = run_for_summary(loaded);
  std::string values;
  for (const auto& [key, value] : summary.entries()) values += format_number(value) + ",";
  values.pop_back();
  fmt::print("{}{}{}", result_mark, values, watch ? watch->dependencies() : "");
  return 0;
}

struct Running {
  Running(const RunList& runs, std::size_t which, Snapshot& snapshot)
      : run(which),
        process([&] { return run_and_print(runs.load(which), snapshot); }),
        deadline(Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                    std::chrono::duration<double>(std::min(runs.timeout, 1e9)))) {}

  std::size_t run;
  Process process;
  Clock::time_point deadline;
};

/// Returns whether the run is over.
bool collect(Running& running, const RunList& runs, Journal& journal) {
  Process::Io state = Process::Io::done;
  while (state == Process::Io::done) state = running.process.receive(Clock::now());
  if (state != Process::Io::closed && Clock::now() < running.deadline) return false;
  const std::string key = runs.key(running.run);
  if (state != Process::Io::closed) {
    journal.record_failure(key, "passed its time limit of " + format_quantity(runs.timeout, Unit::time));
    return true;
  }
  const std::optional<std::string> failure = running.process.finish(Clock::time_point::max());
  const std::string& output = running.process.output();
  if (const std::size_t mark = output.rfind(result_mark); !failure && mark != std::string::npos) {
    journal.record(key, output.substr(mark + result_mark.size()));
  } else {
    journal.record_failure(
        key, fmt::format("{}{}{}", failure.value_or("gave no result"), output.empty() ? "" : ": ", trim(output)));
  }
  return true;
}

}  // namespace

void run_locally(const RunList& runs, std::size_t jobs, Snapshot& snapshot, Journal& journal, bool shows_progress) {
  constexpr int poll_ms = 50;
  Progress progress("sweep");
  std::list<Running> running;
  std::vector<pollfd> watched;
  for (std::size_t next = 0; next < runs.count || !running.empty();) {
    while (next < runs.count && running.size() < jobs) {
      running.emplace_back(runs, next, snapshot);
      ++next;
    }
    watched.clear();
    for (const Running& one : running) watched.push_back({one.process.descriptor(), POLLIN, 0});
    poll(watched.data(), watched.size(), poll_ms);
    std::erase_if(running, [&](Running& one) { return collect(one, runs, journal); });
    const std::size_t done = next - running.size();
    if (shows_progress && progress.is_due())
      progress.update(static_cast<double>(done) / static_cast<double>(runs.count),
                      fmt::format("{} of {} runs", done, runs.count));
  }
}

}  // namespace kumosim
