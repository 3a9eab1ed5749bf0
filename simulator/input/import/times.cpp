#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "input/import/importers.hpp"
#include "input/tables/time_trace.hpp"
#include "input/yaml/document.hpp"

namespace kumosim {

ImportNotes import_times(const ImportOptions& options, const fs::path& folder) {
  const auto order =
      static_cast<DateOrder>(std::ranges::find(date_order_names(), options.date_order) - date_order_names().begin());
  const TimeTrace trace = load_time_trace({options.file, options.column, "", 0, order});
  const std::string copy = options.file.extension() == ".gz" ? "times.csv.gz" : "times.csv";
  fs::copy_file(options.file, folder / copy);
  fs::permissions(folder / copy, fs::perms::owner_write, fs::perm_options::add);
  write_file(
      folder / "scenario.yaml",
      fmt::format(R"(title: {}
platform:
  sites:
    cloud:
      nodes:
        server:
          devices: [{{kind: gpu}}]
workload:
  applications:
    service:
      tasks:
        serve: {{device: gpu, uses: 12.5%, time: 100 ms}}  # assumed: eight run at once at full speed
      workers: 8  # assumed
      invocations: {{file: {}, column: {}{}}}
  requests: {{count: 1}}
)",
                  yaml_string("Invocations of " + options.file.filename().string()), copy, yaml_string(trace.column),
                  order == DateOrder::unknown ? "" : ", date_order: " + options.date_order));
  ImportNotes notes;
  notes.read.push_back(fmt::format("{} arrivals over {} s, from column {}", trace.rows, format_number(trace.span),
                                   in_quotes(trace.column)));
  if (trace.assumes_seconds) notes.assumed.emplace_back("plain numbers are seconds");
  if (trace.assumes_minutes)
    notes.assumed.emplace_back("times such as 15:46.7 are minutes and seconds, within one hour");
  if (!trace.in_order) notes.assumed.emplace_back("the rows are not in order of time, so they are sorted in memory");
  notes.assumed.emplace_back("times without a zone are all in one zone; other columns are not used");
  notes.assumed.emplace_back(
      "one service of 100 ms with 8 workers takes them all; edit scenario.yaml to describe yours");
  return notes;
}

}  // namespace kumosim
