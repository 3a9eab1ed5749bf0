#include <fmt/format.h>

#include <sstream>

#include "core/installation.hpp"
#include "core/limits.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "study/executors.hpp"

namespace kumosim {
namespace {

std::string shell_word(const std::string& text) { return "'" + replace_all(text, "'", "'\\''") + "'"; }

/// The most tasks that this cluster takes in one array.
std::size_t largest_array() {
  std::size_t most = SIZE_MAX;
  const std::string settings = run_program({"scontrol", "show", "config"}, {});
  for (const char* key : {"\nMaxArraySize", "\nMaxJobCount", "max_array_tasks"}) {
    const std::size_t at = settings.find(key);
    if (at != std::string::npos)
      most = std::min<std::size_t>(most, std::strtoul(&settings[settings.find('=', at) + 1], nullptr, 10));
  }
  if (most == 0) throw std::runtime_error("this Slurm cluster has job arrays turned off");
  return most;
}

}  // namespace

void run_on_slurm(SweepPlan& plan, const std::vector<SweepRun>& runs, const SlurmOptions& options,
                  const fs::path& folder) {
  if (!is_installed("sbatch"))
    throw std::runtime_error("sbatch was not found; run this on a login node of the cluster");
  const std::size_t most_tasks = std::min<std::size_t>(largest_array(), 1000);
  const std::size_t chunk = std::max(options.chunk, (runs.size() + most_tasks - 1) / most_tasks);
  std::vector<std::string> tasks((runs.size() + chunk - 1) / chunk);
  for (std::size_t i = 0; i < runs.size(); ++i)
    tasks[i / chunk] += fmt::format("{} {} {}\n", runs[i].point, runs[i].seed, plan.identity(runs[i].point));
  // A folder for each submission, as an earlier one may still be running.
  const fs::path work = fs::absolute(folder) / "slurm" / fingerprint(fmt::format("{}", fmt::join(tasks, "-")));
  fs::create_directories(work);
  for (std::size_t task = 0; task < tasks.size(); ++task) write_file(work / fmt::format("task-{}", task), tasks[task]);
  std::string command = shell_word(program_path());
  for (std::size_t i = 1; i < options.command.size(); ++i) command += " " + shell_word(options.command[i]);
  write_file(work / "job.sh", fmt::format("#!/bin/sh\n#SBATCH --job-name=kumosim\ncd {} "
                                          "|| exit 1\nexec {} --slurm-task {}\"$SLURM_ARRAY_TASK_ID\"\n",
                                          shell_word(fs::current_path()), command, shell_word(work / "task-")));
  std::vector<std::string> sbatch{"sbatch", "--wait", fmt::format("--array=0-{}", tasks.size() - 1),
                                  "--output=" + replace_all(work, "%", "%%") + "/task-%a.log"};
  sbatch.insert(sbatch.end(), options.sbatch_arguments.begin(), options.sbatch_arguments.end());
  sbatch.emplace_back("job.sh");
  fmt::print(stderr, "submitting {} runs to Slurm as {} tasks; their logs are in {}\n", runs.size(), tasks.size(),
             work.string());
  Process submission(sbatch, work, true);
  // Runs that did finish are in the journal whatever became of the rest.
  if (const auto failure = submission.finish(Process::Clock::time_point::max()))
    fmt::print(stderr, "warning: sbatch {}: {}\n", *failure, trim(submission.output()));
}

std::vector<SweepRun> read_slurm_task(SweepPlan& plan, const fs::path& file) {
  std::istringstream lines(read_file(file, limits::table_bytes));
  std::vector<SweepRun> runs;
  SweepRun run;
  for (std::string identity; lines >> run.point >> run.seed >> identity; runs.push_back(run)) {
    if (run.point >= plan.points() || plan.identity(run.point) != identity)
      throw std::runtime_error("the sweep's inputs have changed since it was submitted");
  }
  return runs;
}

}  // namespace kumosim
