#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"

namespace kumosim {

struct ImportOptions {
  /// Of a graph's edges, and the unit of its plain numbers. Either may be empty.
  struct Attribute {
    std::string name;
    std::string unit;
  };

  fs::path file;
  fs::path nodes;
  std::size_t processors = 0;
  std::string bandwidth;
  std::string latency;
  Attribute bandwidth_attribute;
  Attribute latency_attribute;
  bool with_planned = false;
  std::string column;
  std::string date_order = "automatic";
};

/// What an import read, skipped and assumed, a line each.
struct ImportNotes {
  std::vector<std::string> read;
  std::vector<std::string> skipped;
  std::vector<std::string> assumed;
};

/// Each writes scenario.yaml or platform.yaml, and any tables that it names, into the folder.
ImportNotes import_swf(const ImportOptions& options, const fs::path& folder);
ImportNotes import_alibaba_gpu(const ImportOptions& options, const fs::path& folder);
ImportNotes import_times(const ImportOptions& options, const fs::path& folder);
ImportNotes import_graphml(const ImportOptions& options, const fs::path& folder);
ImportNotes import_gml(const ImportOptions& options, const fs::path& folder);

}  // namespace kumosim
