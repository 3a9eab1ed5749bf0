#pragma once

#include <map>

#include "core/csv.hpp"
#include "engine/observer.hpp"

namespace kumosim {

/// Writes tasks.csv, and trace.json in Chrome's trace format: a process for each device, with as many tracks as it
/// runs tasks at once.
class Timeline {
public:
  Timeline(const Platform& platform, const fs::path& folder);
  void add(const TaskEvent& event);
  void close();

private:
  const Platform& platform_;
  CsvWriter table_;
  OutputFile trace_;
  std::map<DeviceId, std::vector<double>> track_ends_;
  const char* separator_ = "";
};

}  // namespace kumosim
