#pragma once

#include "core/csv.hpp"
#include "engine/observer.hpp"

namespace kumosim {

/// Writes timeseries.csv: for each interval and tier, the use of each kind of device and link.
class TimeSeries {
public:
  TimeSeries(const Platform& platform, const fs::path& folder);
  void add(double now, const Usage& usage);
  void close() { table_.close(); }

private:
  const Platform& platform_;
  CsvWriter table_;
  Usage last_;
  double last_time_ = 0;
};

}  // namespace kumosim
