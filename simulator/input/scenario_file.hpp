#pragma once

#include "input/yaml/composition.hpp"
#include "policy/scenario.hpp"
#include "results/output_settings.hpp"

namespace kumosim {

/// A scenario that is ready to run, and what is needed to repeat it.
struct LoadedScenario {
  Scenario scenario;
  OutputSettings output;
  std::vector<std::string> warnings;
  std::vector<std::pair<const Document*, fs::path>> files;
  std::vector<fs::path> programs;  ///< the files that its commands name
  DocumentPtr document;

  /// One self-contained file, with seed and version, that names its data files as copy_inputs() places them.
  [[nodiscard]] std::string resolved_yaml() const;
  void copy_inputs(const fs::path& folder) const;
};

/// Throws one InputError that lists every error found.
LoadedScenario load_scenario(DocumentPtr document, bool allow_commands);

enum class FileKind { scenario, platform, workload, sweep };
FileKind kind_of(const Document& document);
Platform load_platform_alone(const Document& document);
void check_workload_alone(const Document& document);

/// The declarations of scenario, platform and workload files, for the schema and the reference.
std::vector<Value::Declare> scenario_file_forms();

}  // namespace kumosim
