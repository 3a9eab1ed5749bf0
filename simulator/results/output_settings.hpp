#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/schema.hpp"

namespace kumosim {

/// A picture of one of the result tables.
struct Plot {
  enum class Type { lines, bars, stacked_bars, cdf, time_series, gantt, grid, platform };
  struct Published {
    std::string x;
    std::string series;
    double y = 0;
  };

  Name name;
  Type type = Type::lines;
  std::string title;
  std::string note;
  std::string table;
  Name x;
  std::vector<Name> y;
  Name by;
  std::map<std::string, std::string> where;
  std::map<std::string, std::string> labels;
  std::string x_label;
  std::string y_label;
  double y_scale = 1;
  bool log_x = false;
  bool log_y = false;
  bool from_zero = true;
  std::vector<Published> published;

  /// The table that it names, or else the usual one for its type.
  [[nodiscard]] std::string table_or(const std::string& otherwise) const {
    if (!table.empty()) return table;
    return type == Type::time_series ? "timeseries"
           : type == Type::gantt     ? "tasks"
           : type == Type::cdf       ? "response_times"
                                     : otherwise;
  }
};

/// What a run writes beyond its usual tables.
struct OutputSettings {
  std::string title;
  std::string description;
  bool invocations = false;
  bool tasks = false;
  bool allocation = false;
  bool lp = false;
  bool hindsight = false;
  bool report = false;
  double sample_every = 0;
  std::vector<Plot> plots;
};

}  // namespace kumosim
