#include "study/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/process.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

/// The value of an option that stands at `index` in any of its forms. Moves `index` on if the value is the next word.
std::optional<std::string> option_value(const std::vector<std::string>& words, std::size_t& index,
                                        const std::string& letter, const std::string& name) {
  const std::string& word = words[index];
  if ((word == letter || word == name) && index + 1 < words.size()) {
    ++index;
    return words[index];
  }
  if (word.starts_with(name + "=")) return word.substr(name.size() + 1);
  if (word.starts_with(letter)) return word.substr(letter.size());
  return {};
}

}  // namespace

Slurm::Slurm(const std::vector<std::string>& sbatch_arguments, std::size_t most_at_once) : most_at_once_(most_at_once) {
  for (std::size_t index = 0; index < sbatch_arguments.size(); ++index) {
    if (const auto array = option_value(sbatch_arguments, index, "-a", "--array")) {
      if (!array->starts_with('%'))
        throw ValueError("kumosim numbers the array itself; to limit the tasks that run at once, give --jobs");
      most_at_once_ = parse_count(array->substr(1));
    } else if (const auto cluster = option_value(sbatch_arguments, index, "-M", "--clusters")) {
      cluster_ = {"--clusters=" + *cluster};
    } else {
      sbatch_arguments_.push_back(sbatch_arguments[index]);
    }
  }
  if (!is_installed("sbatch"))
    throw std::runtime_error("sbatch was not found; run this on a login node of the cluster");
}

std::size_t Slurm::largest_array() const {
  std::vector<std::string> command{"scontrol", "show", "config"};
  command.insert(command.begin() + 1, cluster_.begin(), cluster_.end());
  const std::string settings = run_program(command, {});
  std::size_t most = SIZE_MAX;
  for (const char* key : {"\nMaxArraySize", "\nMaxJobCount", "max_array_tasks"}) {
    const std::size_t at = settings.find(key);
    if (at != std::string::npos)
      most = std::min<std::size_t>(most, std::strtoul(&settings[settings.find('=', at) + 1], nullptr, 10));
  }
  if (most == 0) throw std::runtime_error("this Slurm cluster has job arrays turned off");
  return most;
}

bool Slurm::submit(const fs::path& script, std::size_t tasks) const {
  const std::string folder = script.parent_path();
  // A backslash anywhere in the path turns Slurm's patterns off, and is dropped.
  const bool has_backslash = folder.find('\\') != std::string::npos;
  const std::string log = has_backslash ? "/dev/null" : replace_all(folder, "%", "%%") + "/task-%a.log";
  const std::string throttle = most_at_once_ > 0 ? fmt::format("%{}", most_at_once_) : "";
  std::vector<std::string> command{"sbatch", fmt::format("--array=0-{}{}", tasks - 1, throttle), "--output=" + log,
                                   "--open-mode=append"};
  command.insert(command.end(), cluster_.begin(), cluster_.end());
  command.insert(command.end(), sbatch_arguments_.begin(), sbatch_arguments_.end());
  command.push_back(script);
  Process sbatch(command, folder, true);
  const std::optional<std::string> failure = sbatch.finish(Process::Clock::time_point::max());
  if (!failure) return true;
  const auto says = [&](const char* words) { return sbatch.output().find(words) != std::string::npos; };
  if (tasks > 1 && (says("MaxSubmit") || says("GrpSubmit") || says("submit limit") || says("unable to accept job")))
    return false;
  throw std::runtime_error(fmt::format("sbatch {}: {}", *failure, trim(sbatch.output())));
}

/// A busy controller often fails to answer once.
std::string Slurm::active_scripts() const {
  constexpr int tries = 5;
  std::vector<std::string> command{"squeue", "--all", "--noheader", "--format=%o", fmt::format("--user={}", getuid())};
  command.insert(command.end(), cluster_.begin(), cluster_.end());
  for (int attempt = 1;; ++attempt) {
    try {
      return run_program(command, {});
    } catch (const std::runtime_error&) {
      if (attempt == tries) throw;
      std::this_thread::sleep_for(std::chrono::seconds(attempt));
    }
  }
}

}  // namespace kumosim
