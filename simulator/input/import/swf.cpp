#include <fmt/format.h>

#include <cmath>
#include <map>
#include <optional>

#include "core/csv.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "input/import/importers.hpp"
#include "input/tables/lines.hpp"
#include "input/yaml/document.hpp"

namespace kumosim {
namespace {

/// Positions in a line of the Standard Workload Format, in which -1 means unknown.
enum Field : std::size_t {
  job_number,
  submit_time,
  run_time = 3,
  allocated_processors,
  requested_processors = 7,
  requested_time,
  status = 10,
  user_id,
  field_count = 18
};

using Words = std::span<const std::string_view>;

struct JobLine {
  double number;
  double submitted;
  double ran;
  double processors;
  double asked;
  double state;
  double user;

  /// A job that was pre-empted or checkpointed has a line for each part, and should have one for the whole.
  [[nodiscard]] bool is_partial() const { return state >= 2 && state <= 4; }
};

JobLine read_job(Words words) {
  if (words.size() < field_count)
    throw ValueError(fmt::format("a job has {} fields, but this line has {}", std::size_t{field_count}, words.size()));
  const auto field = [&](Field which) { return parse_number(words[which]); };
  const double processors = field(allocated_processors) > 0 ? field(allocated_processors) : field(requested_processors);
  return {field(job_number),     field(submit_time), field(run_time), processors,
          field(requested_time), field(status),      field(user_id)};
}

bool is_header(std::string_view line) { return line.starts_with(';') || line.starts_with('#'); }

/// By number, the jobs that have partial lines and none for the whole, with their parts joined.
std::map<double, JobLine> jobs_in_parts(const fs::path& file) {
  std::map<double, JobLine> joined;
  for_each_line(file, " \t", [&](std::string_view line, Words words) {
    if (is_header(line)) return;
    const JobLine part = read_job(words);
    if (!part.is_partial()) return;
    const auto [entry, is_first] = joined.try_emplace(part.number, part);
    JobLine& job = entry->second;
    if (is_first) return;
    if (job.submitted < 0) job.submitted = part.submitted;
    if (part.ran >= 0) job.ran = std::max(0.0, job.ran) + part.ran;
    job.processors = std::max(job.processors, part.processors);
    job.asked = std::max(job.asked, part.asked);
  });
  for_each_line(file, " \t", [&](std::string_view line, Words words) {
    if (is_header(line)) return;
    if (const JobLine job = read_job(words); !job.is_partial()) joined.erase(job.number);
  });
  return joined;
}

const char* reason_to_skip(const JobLine& job) {
  if (job.submitted < 0) return "jobs with no submit time";
  if (job.ran < 0) return job.state == 5 ? "jobs that were cancelled before they ran" : "jobs with no run time";
  return job.processors <= 0 ? "jobs with no processor count" : nullptr;
}

class Log {
public:
  Log(const fs::path& folder, std::map<double, JobLine> in_parts)
      : table_(folder / "requests.csv", {"id", "arrival_s", "run_time_s", "estimate_s", "work.cores", "user"}),
        in_parts_(std::move(in_parts)) {}

  void read(const fs::path& file) {
    for_each_line(file, " \t", [&](std::string_view line, Words words) {
      is_header(line) ? add_header(line) : add_line(read_job(words));
    });
  }
  [[nodiscard]] bool has_partial_lines() const { return has_partial_lines_; }

  void add_header(std::string_view line) {
    const std::vector<std::string> parts = split(line.substr(1), ':');
    const std::string key = lower_case(trim(parts[0]));
    if (parts.size() < 2 || (key != "maxprocs" && key != "maxnodes")) return;
    const std::string_view value = trim(parts[1]);
    const std::string_view digits = value.substr(0, value.find_first_not_of("0123456789"));
    if (!digits.empty()) header_.try_emplace(key, parse_number(digits));
  }

  void add_line(const JobLine& line) {
    if (!line.is_partial()) return add_job(line);
    has_partial_lines_ = true;
    const auto whole_job = in_parts_.find(line.number);
    if (whole_job == in_parts_.end()) {
      ++skipped_["lines that are parts of a job that has its own line"];
    } else if (joined_.insert(line.number).second) {
      ++kinds_["have only partial lines, and run for the sum of their parts"];
      add_job(whole_job->second);
    }
  }

  void add_job(const JobLine& job) {
    const auto [number, submitted, ran, processors, asked, state, user] = job;
    const char* skipped = reason_to_skip(job);
    if (skipped != nullptr) {
      ++skipped_[skipped];
      return;
    }
    if (++jobs_ > limits::requests)
      throw ValueError(fmt::format("the log has more than the limit of {} jobs", limits::requests));
    if (processors > 1e9) throw ValueError("a job has more than the limit of a billion processors");
    table_.row(number, submitted, ran, asked > 0 ? asked : ran, processors, user < 0 ? "" : format_number(user));
    work_ += processors * ran;
    largest_ = std::max(largest_, processors);
    last_submit_ = std::max(last_submit_, submitted);
    ++kinds_[asked <= 0    ? "have no requested time, so their run time is their estimate"
             : ran > asked ? "outlast their requested time, so their run time is their estimate; see `overrun`"
                           : ""];
    if (ran == 0) ++kinds_["last 0 s, and are still requests"];
    if (state == 5) ++kinds_["were cancelled, and run for as long as they did"];
  }

  double processors(const ImportOptions& options, ImportNotes& notes) const {
    if (options.processors > 0) return static_cast<double>(options.processors);
    const auto stated = header_.contains("maxprocs") ? header_.find("maxprocs") : header_.find("maxnodes");
    if (stated != header_.end() && stated->second >= largest_ && stated->second <= 1e9) return stated->second;
    notes.assumed.emplace_back(
        "the cluster is as large as the largest job, as the header gives no size that holds it; set it with "
        "--processors");
    return largest_;
  }

  ImportNotes finish(const ImportOptions& options, const fs::path& folder) {
    table_.close();
    if (jobs_ == 0) throw InputError(Location::of_file(options.file), "the log has no job that can be run");
    ImportNotes notes;
    const double size = processors(options, notes);
    notes.read.push_back(
        fmt::format("{} jobs, {:.0f} processor-seconds, largest {:.0f}, last submit {} s, on {:.0f} processors", jobs_,
                    work_, largest_, format_number(last_submit_), size));
    for (const auto& [why, count] : skipped_) notes.skipped.push_back(fmt::format("{} {}", count, why));
    for (const auto& [what, count] : kinds_) {
      if (!what.empty()) notes.assumed.push_back(fmt::format("{} jobs {}", count, what));
    }
    notes.assumed.emplace_back(
        "any processors will do for any job; memory, queues, partitions and dependencies are not used");
    write_file(folder / "scenario.yaml", fmt::format(R"(title: {}
platform:
  sites:
    cluster:
      nodes:
        machine:
          devices: [{{kind: cpu, capacity: {:.0f} cores}}]
workload:
  applications:
    job:
      tasks:
        work: {{device: cpu, needs: 1 core}}
  requests: {{file: requests.csv, overrun: foreseen}}
policies:
  queue: easy
)",
                                                     yaml_string("Jobs of " + options.file.filename().string()), size));
    return notes;
  }

private:
  CsvWriter table_;
  std::map<double, JobLine> in_parts_;
  std::set<double> joined_;
  bool has_partial_lines_ = false;
  std::map<std::string, double> header_;
  std::map<std::string_view, std::size_t> skipped_;
  std::map<std::string_view, std::size_t> kinds_;
  std::size_t jobs_ = 0;
  double work_ = 0;
  double largest_ = 0;
  double last_submit_ = 0;
};

}  // namespace

ImportNotes import_swf(const ImportOptions& options, const fs::path& folder) {
  std::optional<Log> log(std::in_place, folder, std::map<double, JobLine>());
  log->read(options.file);
  // Few logs have such lines, so only those are read again.
  if (log->has_partial_lines()) {
    log.emplace(folder, jobs_in_parts(options.file));
    log->read(options.file);
  }
  return log->finish(options, folder);
}

}  // namespace kumosim
