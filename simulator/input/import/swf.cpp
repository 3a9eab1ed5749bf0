#include <fmt/format.h>

#include <cmath>
#include <map>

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
  field_count = 18
};

class Log {
public:
  explicit Log(const fs::path& folder)
      : table_(folder / "requests.csv", {"id", "arrival_s", "lifetime_s", "estimate_s", "work.cores"}) {}

  void add_header(std::string_view line) {
    const std::vector<std::string> parts = split(line.substr(1), ':');
    const std::string key = lower_case(trim(parts[0]));
    if (parts.size() < 2 || (key != "maxprocs" && key != "maxnodes")) return;
    const std::string_view value = trim(parts[1]);
    const std::string_view digits = value.substr(0, value.find_first_not_of("0123456789"));
    if (!digits.empty()) header_.try_emplace(key, parse_number(digits));
  }

  void add_job(std::span<const std::string_view> words) {
    if (words.size() < field_count)
      throw ValueError(
          fmt::format("a job has {} fields, but this line has {}", std::size_t{field_count}, words.size()));
    const auto field = [&](Field which) { return parse_number(words[which]); };
    const double processors =
        field(allocated_processors) > 0 ? field(allocated_processors) : field(requested_processors);
    const double submitted = field(submit_time);
    const double ran = field(run_time);
    const double state = field(status);
    const char* skipped = state >= 2 && state <= 4 ? "lines that are parts of a job that has its own line"
                          : submitted < 0          ? "jobs with no submit time"
                          : ran < 0 ? state == 5 ? "jobs that were cancelled before they ran" : "jobs with no run time"
                          : processors <= 0 ? "jobs with no processor count"
                                            : nullptr;
    if (skipped != nullptr) {
      ++skipped_[skipped];
      return;
    }
    if (++jobs_ > limits::requests)
      throw ValueError(fmt::format("the log has more than the limit of {} jobs", limits::requests));
    if (processors > 1e9) throw ValueError("a job has more than the limit of a billion processors");
    const double asked = field(requested_time);
    table_.row(field(job_number), submitted, ran, asked > 0 ? asked : ran, processors);
    work_ += processors * ran;
    largest_ = std::max(largest_, processors);
    last_submit_ = std::max(last_submit_, submitted);
    ++kinds_[asked <= 0    ? "have no requested time, so their run time is their estimate"
             : ran > asked ? "outlast their requested time, and run to their end"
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
  requests: {{file: requests.csv}}
policies:
  queue: easy
)",
                                                     yaml_string("Jobs of " + options.file.filename().string()), size));
    return notes;
  }

private:
  CsvWriter table_;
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
  Log log(folder);
  for_each_line(options.file, " \t", [&](std::string_view line, std::span<const std::string_view> words) {
    line.starts_with(';') || line.starts_with('#') ? log.add_header(line) : log.add_job(words);
  });
  return log.finish(options, folder);
}

}  // namespace kumosim
