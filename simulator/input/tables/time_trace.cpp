#include "input/tables/time_trace.hpp"

#include <algorithm>

namespace kumosim {
namespace {

using TimeEntries = std::vector<TimeStream::Entry>;

const std::vector<std::string>& time_names() {
  static const std::vector<std::string> names{"timestamp", "time", "arrival", "arrival_time", "datetime", "date_time",
                                              "date",      "ts",   "at"};
  return names;
}

Table::Column time_column(Table& table, const std::vector<std::string>& names) {
  Table::Column column = table.require(names, Unit::time);
  // A column that is named in full, as "start_ms", still has its unit.
  const std::size_t suffix = names[0].rfind('_');
  if (!column.scale && suffix != std::string::npos) column.scale = seconds_in(names[0].substr(suffix + 1));
  return column;
}

/// Tells whether a file that is read again and again is still what it was.
class FileVersion {
public:
  explicit FileVersion(const fs::path& path) : path_(path), written_(fs::last_write_time(path)) {}

  void check() const {
    std::error_code missing;
    if (fs::last_write_time(path_, missing) != written_)
      throw InputError(Location::of_file(path_), "the file has changed while it was being read");
  }

private:
  fs::path path_;
  fs::file_time_type written_;
};

class FileStream final : public TimeStream {
public:
  FileStream(const TimeTraceSpec& spec, double origin, std::optional<FileVersion> version = {})
      : version_(std::move(version)),
        names_(spec.column.empty() ? time_names() : std::vector{spec.column}),
        table_(spec.file, names_),
        time_(time_column(table_, names_)),
        clock_(table_, time_, spec.date_order, 1),
        origin_(origin) {
    if (!spec.input_column.empty()) input_ = table_.require({spec.input_column}, Unit::size);
    if (spec.input_unit > 0) input_.scale = spec.input_unit;
    if (spec.column.empty() && table_.find({"date"}) && table_.find({"time"}) && !table_.find({"timestamp"})) {
      table_.fail(time_, "has its date in another column; join the two into one, or choose one with `column`");
    }
  }

  std::optional<Entry> next() override {
    constexpr std::size_t rows_between_checks = 4096;
    const bool has_row = table_.next();
    if (version_ && (!has_row || rows_ % rows_between_checks == 0)) version_->check();
    ++rows_;
    if (!has_row) return {};
    return Entry{clock_.read() - origin_, table_.quantity(input_).value_or(-1)};
  }

  [[nodiscard]] bool is_absolute() const { return clock_.is_absolute(); }
  [[nodiscard]] bool assumes_seconds() const { return clock_.has_only_numbers() && !time_.scale; }
  [[nodiscard]] bool assumes_minutes() const { return clock_.has_no_hours(); }
  [[nodiscard]] const std::string& column() const { return table_.header()[time_.index]; }

private:
  std::optional<FileVersion> version_;
  std::size_t rows_ = 0;
  std::vector<std::string> names_;
  Table table_;
  Table::Column time_;
  Table::Column input_;
  Table::Clock clock_;
  double origin_;
};

class MemoryStream final : public TimeStream {
public:
  explicit MemoryStream(std::shared_ptr<const TimeEntries> entries) : entries_(std::move(entries)) {}
  std::optional<Entry> next() override {
    return next_ < entries_->size() ? std::optional((*entries_)[next_++]) : std::nullopt;
  }

private:
  std::shared_ptr<const TimeEntries> entries_;
  std::size_t next_ = 0;
};

}  // namespace

TimeTrace load_time_trace(const TimeTraceSpec& spec) {
  constexpr std::size_t most_rows_held = 250'000;
  TimeTrace trace;
  auto entries = std::make_shared<TimeEntries>();
  FileStream first_pass(spec, 0);
  double earliest = infinity;
  double latest = -infinity;
  while (const std::optional<TimeStream::Entry> entry = first_pass.next()) {
    trace.in_order = trace.in_order && entry->time >= latest;
    earliest = std::min(earliest, entry->time);
    latest = std::max(latest, entry->time);
    if (++trace.rows <= most_rows_held) entries->push_back(*entry);
  }
  const double origin = first_pass.is_absolute() ? earliest : 0;
  trace.span = trace.rows == 0 ? 0 : latest - origin;
  trace.column = first_pass.column();
  trace.assumes_seconds = first_pass.assumes_seconds();
  trace.assumes_minutes = first_pass.assumes_minutes();
  if (trace.rows > most_rows_held && trace.in_order) {
    trace.open = [spec, origin, version = FileVersion(spec.file)] {
      return std::make_unique<FileStream>(spec, origin, version);
    };
    return trace;
  }
  if (trace.rows > most_rows_held) {
    entries->clear();
    for (FileStream again(spec, 0); const std::optional<TimeStream::Entry> entry = again.next();)
      entries->push_back(*entry);
  }
  for (TimeStream::Entry& entry : *entries) entry.time -= origin;
  std::ranges::stable_sort(*entries, {}, &TimeStream::Entry::time);
  trace.open = [entries] { return std::make_unique<MemoryStream>(entries); };
  return trace;
}

std::vector<LinkChange> load_link_trace(const fs::path& path) {
  Table table(path, time_names());
  const Table::Column time = time_column(table, time_names());
  const Table::Column latency = table.find({"latency"}, Unit::time);
  const Table::Column bandwidth =
      latency ? table.find({"bandwidth"}, Unit::bandwidth) : table.require({"bandwidth"}, Unit::bandwidth);
  static_cast<void>(table.unused_columns());
  Table::Clock clock(table, time, DateOrder::unknown, 1);
  std::vector<LinkChange> changes;
  while (table.next())
    changes.push_back({clock.read(), table.quantity(bandwidth).value_or(-1), table.quantity(latency).value_or(-1)});
  const double origin = clock.is_absolute() ? std::ranges::min_element(changes, {}, &LinkChange::time)->time : 0;
  for (LinkChange& change : changes) change.time -= origin;
  return changes;
}

}  // namespace kumosim
