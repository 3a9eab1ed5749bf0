#pragma once

#include "input/file_kinds.hpp"
#include "input/yaml/composition.hpp"
#include "input/yaml/reader.hpp"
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
  bool has_commands = false;
  DocumentPtr document;

  /// One self-contained file, with seed and version, that names its data files as copy_inputs() places them.
  [[nodiscard]] std::string resolved_yaml() const { return resolved_yaml(copy_names()); }
  /// Likewise, with these names for its data files.
  [[nodiscard]] std::string resolved_yaml(const std::map<fs::path, std::string>& names) const;
  [[nodiscard]] std::map<fs::path, std::string> copy_names() const;
  void copy_inputs(const fs::path& folder) const;
};

/// Throws one InputError that lists every error found.
LoadedScenario load_scenario(DocumentPtr document, bool allow_commands, const Reading::Redirect& redirect = {});

Platform load_platform_alone(const Document& document);
void check_workload_alone(const Document& document);

/// The declarations of scenario, platform and workload files, for the schema and the reference.
std::vector<Value::Declare> scenario_file_forms();

}  // namespace kumosim
