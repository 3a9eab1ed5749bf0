#include "study/slurm_executor.hpp"

#include <fmt/format.h>

#include <random>
#include <sstream>
#include <thread>

#include "core/fingerprint.hpp"
#include "core/installation.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "study/local_executor.hpp"
#include "study/sweep_folder.hpp"

namespace kumosim {
namespace {

constexpr const char* script_name = "job.sh";
constexpr const char* snapshot_prefix = "inputs-";

std::string shell_word(const std::string& text) { return "'" + replace_all(text, "'", "'\\''") + "'"; }

std::string unique_name() { return fmt::format("{:08x}{:08x}", std::random_device()(), std::random_device()()); }

/// A task's file has the program's fingerprint, and then the identity and seed of each run.
struct TaskFile {
  std::string program;
  std::vector<std::pair<std::string, std::uint64_t>> runs;

  static TaskFile read(const fs::path& path) {
    std::istringstream words(read_file(path, limits::table_bytes));
    TaskFile file;
    words >> file.program;
    std::string identity;
    std::uint64_t seed = 0;
    while (words >> identity >> seed) file.runs.emplace_back(identity, seed);
    return file;
  }
};

fs::path task_path(const fs::path& submission, std::size_t task) { return submission / fmt::format("task-{}", task); }

/// Deals the runs out to tasks, in place of any that were there. Returns how many there are.
std::size_t write_tasks(const SweepPlan& plan, const std::vector<SweepRun>& runs, std::size_t chunk,
                        const fs::path& submission) {
  std::vector<std::string> tasks((runs.size() + chunk - 1) / chunk, fingerprint_file(program_path()) + "\n");
  for (std::size_t i = 0; i < runs.size(); ++i)
    tasks[i / chunk] += fmt::format("{} {}\n", plan.identity(runs[i].point), runs[i].seed);
  for (std::size_t task = 0; task < tasks.size(); ++task) write_file(task_path(submission, task), tasks[task]);
  std::size_t stale = tasks.size();
  while (fs::remove(task_path(submission, stale))) ++stale;
  return tasks.size();
}

bool makes_any(const fs::path& submission, const std::set<std::string>& keys) {
  for (std::size_t task = 0; fs::exists(task_path(submission, task)); ++task) {
    for (const auto& [identity, seed] : TaskFile::read(task_path(submission, task)).runs) {
      if (keys.contains(Journal::key(identity, seed))) return true;
    }
  }
  return false;
}

}  // namespace

SlurmExecutor::SlurmExecutor(const SlurmOptions& options, std::size_t most_at_once, const fs::path& sweep_folder)
    : slurm_(options.sbatch_arguments, most_at_once),
      chunk_(options.chunk),
      sweep_folder_(fs::absolute(sweep_folder)),
      folder_(SweepFolder::slurm_in(sweep_folder_)) {}

fs::path SlurmExecutor::new_snapshot_folder() const {
  fs::path folder = folder_ / (snapshot_prefix + unique_name());
  fs::create_directories(folder);
  return folder;
}

std::vector<fs::path> SlurmExecutor::active_submissions() const {
  const std::string scripts = slurm_.active_scripts();
  std::vector<fs::path> active;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (scripts.find(entry.path().filename() / script_name) != std::string::npos) active.push_back(entry.path());
  }
  return active;
}

void SlurmExecutor::await(const fs::path& submission) const {
  constexpr std::chrono::milliseconds longest_pause(30'000);
  for (std::chrono::milliseconds pause(250); std::ranges::count(active_submissions(), submission) > 0;
       pause = std::min(pause * 5 / 4, longest_pause))
    std::this_thread::sleep_for(pause);
}

void SlurmExecutor::await_earlier(const SweepPlan& plan, const std::vector<SweepRun>& runs) const {
  std::set<std::string> keys;
  for (const SweepRun& run : runs) keys.insert(Journal::key(plan.identity(run.point), run.seed));
  for (const fs::path& submission : active_submissions()) {
    if (!makes_any(submission, keys)) continue;
    fmt::print(stderr, "waiting for the jobs that were submitted before; their logs are in {}\n", submission.string());
    await(submission);
  }
}

void SlurmExecutor::write_script(const SweepPlan& plan, const fs::path& submission, const Snapshot& snapshot) const {
  const std::string task = shell_word(submission / "task-") + "\"$SLURM_ARRAY_TASK_ID\"";
  std::string command =
      fmt::format("{} slurm-task {} --out {} --snapshot {} --jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"",
                  shell_word(program_path()), task, shell_word(sweep_folder_), shell_word(snapshot.folder()));
  if (plan.spec().timeout != infinity) command += fmt::format(" --timeout {}", plan.spec().timeout);
  if (plan.allows_commands()) command += " --allow-commands";
  write_file(submission / script_name,
             fmt::format("#!/bin/sh\n#SBATCH --job-name=kumosim\nexec {} >>{}.log 2>&1\n", command, task));
}

void SlurmExecutor::run(const SweepPlan& plan, const std::vector<SweepRun>& runs, const Snapshot& snapshot) const {
  const fs::path submission = folder_ / unique_name();
  fs::create_directories(submission);
  for (const SweepRun& run : runs) {
    const fs::path scenario = submission / (plan.identity(run.point) + ".yaml");
    if (!fs::exists(scenario)) write_file(scenario, plan.self_contained(run.point));
  }
  write_script(plan, submission, snapshot);
  std::size_t tasks = std::min<std::size_t>(slurm_.largest_array(), 1000);
  while (true) {
    tasks = write_tasks(plan, runs, std::max(chunk_, (runs.size() + tasks - 1) / tasks), submission);
    if (slurm_.submit(submission / script_name, tasks)) break;
    tasks /= 2;
  }
  fmt::print(stderr, "submitted {} runs to Slurm as {} tasks; their logs are in {}\n", runs.size(), tasks,
             submission.string());
  await(submission);
}

void SlurmExecutor::clean_up() const {
  if (!active_submissions().empty()) return;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (entry.path().filename().string().starts_with(snapshot_prefix)) fs::remove_all(entry.path());
  }
}

void run_slurm_task(const SlurmTask& task) {
  const TaskFile file = TaskFile::read(task.file);
  if (file.program != fingerprint_file(program_path()))
    throw std::runtime_error("the program has changed since the sweep was submitted");
  const auto key = [&](std::size_t run) { return Journal::key(file.runs[run].first, file.runs[run].second); };
  const auto load = [&](std::size_t run) {
    const auto& [identity, seed] = file.runs[run];
    return load_scenario(with_seed(load_yaml(task.file.parent_path() / (identity + ".yaml")), seed),
                         task.allow_commands);
  };
  Snapshot snapshot(task.snapshot);
  Journal journal(SweepFolder::journal_in(task.sweep_folder));
  run_locally({file.runs.size(), key, load, task.timeout}, task.jobs, snapshot, journal, false);
}

}  // namespace kumosim
