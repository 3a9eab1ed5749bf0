#pragma once

#include "input/tables/table.hpp"
#include "model/application.hpp"

namespace kumosim {

/// Invocation times in a CSV file.
struct TimeTraceSpec {
  fs::path file;
  std::string column;
  std::string input_column;
  double input_unit = 0;  ///< bytes for each 1 in the input column, if it has no unit
  DateOrder date_order = DateOrder::unknown;
};

struct TimeTrace {
  std::size_t rows = 0;
  double span = 0;
  bool in_order = true;
  bool assumes_seconds = false;
  bool assumes_minutes = false;
  std::string column;
  std::function<std::unique_ptr<TimeStream>()> open;
};

/// Checks every row. A long file that is in order is then read as a stream; any other is held in memory, sorted.
TimeTrace load_time_trace(const TimeTraceSpec& spec);

std::vector<LinkChange> load_link_trace(const fs::path& path);

}  // namespace kumosim
