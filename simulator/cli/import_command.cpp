#include <fmt/format.h>

#include <map>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/output_folder.hpp"
#include "core/text.hpp"

namespace kumosim {

int import_command(const Arguments& arguments) {
  static const std::map<std::string, ImportNotes (*)(const ImportOptions&, const fs::path&)> importers{
      {"swf", import_swf},     {"alibaba-gpu", import_alibaba_gpu}, {"times", import_times},
      {"azure", import_times}, {"graphml", import_graphml},         {"gml", import_gml}};
  const auto importer = importers.find(lower_case(arguments.kind));
  if (importer == importers.end()) {
    std::vector<std::string> known;
    known.reserve(importers.size());
    for (const auto& [name, function] : importers) known.push_back(name);
    throw ValueError(unknown_name("kind of file", arguments.kind, known));
  }
  ImportOptions options = arguments.import;
  options.file = arguments.file;
  OutputFolder folder(arguments.out, "import");
  const ImportNotes notes = importer->second(options, folder.path());
  std::string text;
  for (const std::string& line : notes.read) text += "read     " + line + "\n";
  for (const std::string& line : notes.skipped.empty() ? std::vector<std::string>{"nothing"} : notes.skipped)
    text += "skipped  " + line + "\n";
  for (const std::string& line : notes.assumed) text += "assumed  " + line + "\n";
  write_file(folder.path() / "import.txt", text);
  const bool is_scenario = fs::exists(folder.path() / "scenario.yaml");
  folder.commit();
  fmt::print("{}Next: kumosim {} {}\n", text, is_scenario ? "run" : "show",
             (fs::path(arguments.out) / (is_scenario ? "scenario.yaml" : "platform.yaml")).string());
  return 0;
}

}  // namespace kumosim
