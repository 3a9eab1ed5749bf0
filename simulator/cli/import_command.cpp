#include <fmt/format.h>

#include <map>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/output_folder.hpp"
#include "core/text.hpp"

namespace kumosim {

int import_command(const Arguments& arguments) {
  struct Importer {
    ImportNotes (*write)(const ImportOptions&, const fs::path&);
    std::vector<std::string> names;
  };
  const std::vector<std::string> of_jobs{"import.txt", "scenario.yaml", "requests.csv"};
  const std::vector<std::string> of_pods{"import.txt", "scenario.yaml", "requests.csv", "packing.yaml"};
  const std::vector<std::string> of_times{"import.txt", "scenario.yaml", "times.csv", "times.csv.gz"};
  const std::vector<std::string> of_network{"import.txt", "platform.yaml"};
  const std::map<std::string, Importer> importers{{"swf", {import_swf, of_jobs}},
                                                  {"alibaba-gpu", {import_alibaba_gpu, of_pods}},
                                                  {"times", {import_times, of_times}},
                                                  {"azure", {import_times, of_times}},
                                                  {"graphml", {import_graphml, of_network}},
                                                  {"gml", {import_gml, of_network}}};
  const auto importer = importers.find(lower_case(arguments.kind));
  if (importer == importers.end()) {
    std::vector<std::string> known;
    known.reserve(importers.size());
    for (const auto& [name, function] : importers) known.push_back(name);
    throw ValueError(unknown_name("kind of file", arguments.kind, known));
  }
  ImportOptions options = arguments.import;
  options.file = arguments.file;
  OutputFolder folder(arguments.out, "import", importer->second.names);
  folder.check_not_replaced(options.file);
  const ImportNotes notes = importer->second.write(options, folder.path());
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
