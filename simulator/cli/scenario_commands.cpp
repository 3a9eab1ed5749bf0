#include <fmt/format.h>

#include "analysis/empty_platform.hpp"
#include "cli/commands.hpp"
#include "core/output_folder.hpp"
#include "core/text.hpp"
#include "engine/simulation.hpp"
#include "results/pictures/run_report.hpp"
#include "results/simgrid/export.hpp"
#include "study/review.hpp"
#include "study/run.hpp"
#include "study/sweep_plan.hpp"

namespace kumosim {
namespace {

DocumentPtr with_changes(const Arguments& arguments) {
  DocumentPtr document = compose(find_scenario(arguments.file));
  for (const std::string& assignment : arguments.sets)
    document = with_override(document, parse_override(assignment, "--set"));
  if (arguments.seed)
    document = with_override(document, {"seed", yaml_string(*arguments.seed), Location::of_file("--seed"), {}});
  return document;
}

std::string sizes_of(const Platform& platform) {
  return fmt::format("{} sites, {} nodes, {} devices, {} links", platform.sites.size(), platform.nodes.size(),
                     platform.devices.size(), platform.links.size());
}

/// With its warnings printed.
Platform read_platform(const Document& document) {
  Platform platform = load_platform_alone(document);
  print_warnings(platform.spec->warnings);
  return platform;
}

LoadedScenario read_scenario_or_platform(const DocumentPtr& document, bool allow_commands) {
  if (kind_of(*document) != FileKind::platform) return load_scenario(document, allow_commands);
  LoadedScenario loaded;
  loaded.scenario.platform = read_platform(*document);
  return loaded;
}

/// Runs a scenario up to the moment to be shown, without the invocations that do not decide who is still there.
Outcome state_to_show(Scenario& scenario, const std::string& at) {
  std::vector<Request>& requests = scenario.workload.requests;
  if (scenario.platform.fabrics.empty() || requests.empty()) return {};
  double& end = scenario.settings.duration;
  if (!at.empty() || end == infinity)
    end = just_after(at.empty() ? requests.back().arrival : parse_quantity(at, Unit::time).value);
  std::erase_if(requests, [&](const Request& request) { return request.arrival >= end; });
  if (std::ranges::none_of(requests, &Request::until_done)) {
    for (Application& application : scenario.workload.applications)
      application.load.invocations.kind = InvocationPlan::Kind::none;
  }
  Observer nobody;
  Outcome outcome = simulate(scenario, nobody);
  outcome.end = end > 1e-12 ? end : 0;
  return outcome;
}

}  // namespace

int run_command(const Arguments& arguments) {
  const DocumentPtr document = with_changes(arguments);
  if (kind_of(*document) == FileKind::sweep)
    throw InputError(document->where, "this is a sweep file; run it with: kumosim sweep " + arguments.file);
  if (kind_of(*document) != FileKind::scenario)
    throw InputError(document->where, "a scenario needs both a platform and a workload, and this file has only one");
  LoadedScenario loaded = load_scenario(document, arguments.allow_commands);
  print_warnings(review(loaded));
  loaded.output.report |= arguments.report;
  if (loaded.output.title.empty()) loaded.output.title = fs::path(arguments.file).stem();
  const fs::path target = output_path(arguments);
  OutputFolder folder(target, "run", result_names(loaded));
  const RunResult result = run_into(loaded, folder.path(), !arguments.quiet);
  folder.commit();
  if (arguments.quiet) return 0;
  fmt::print("{} (seed {})\n", loaded.output.title, loaded.scenario.settings.seed);
  for (const auto& [topic, text] : result.headlines) fmt::print("  {:<12} {}\n", topic, text);
  fmt::print("Results are in {}\n", (target / (loaded.output.report ? "report.html" : "")).string());
  return 0;
}

int validate_command(const Arguments& arguments) {
  const DocumentPtr document = with_changes(arguments);
  std::string found;
  switch (kind_of(*document)) {
    case FileKind::platform:
      found = "platform: " + sizes_of(read_platform(*document));
      break;
    case FileKind::workload:
      check_workload_alone(*document);
      found = "workload, as far as can be told without a platform";
      break;
    case FileKind::sweep: {
      SweepPlan plan(load_sweep(*document), true);
      print_warnings(plan.check());
      found = fmt::format("sweep: {} points, {} seeds", plan.points(), plan.spec().seeds);
      break;
    }
    case FileKind::scenario: {
      const LoadedScenario loaded = load_scenario(document, true);  // nothing is started
      print_warnings(review(loaded));
      found = fmt::format("scenario: {}, {} requests", sizes_of(loaded.scenario.platform),
                          loaded.scenario.workload.requests.size());
    }
  }
  fmt::print("{} is a valid {}\n", arguments.file, found);
  return 0;
}

int export_command(const Arguments& arguments) {
  if (lower_case(arguments.kind) != "simgrid")
    throw ValueError(unknown_name("kind of file", arguments.kind, {"simgrid"}));
  LoadedScenario loaded = read_scenario_or_platform(with_changes(arguments), true);  // nothing is started
  if (loaded.document) choose_slot_counts(loaded.scenario);
  const fs::path target = output_path(arguments, "-simgrid");
  OutputFolder folder(target, "export", {"platform.xml"});
  folder.check_not_replaced(arguments.file);
  for (const auto& [value, path] : loaded.files) folder.check_not_replaced(path);
  const std::vector<std::string> notes = export_to_simgrid(loaded.scenario.platform, folder.path() / "platform.xml");
  folder.commit();
  for (const std::string& note : notes) fmt::print("note: {}\n", note);
  fmt::print("{}\n", (target / "platform.xml").string());
  return 0;
}

int show_command(const Arguments& arguments) {
  LoadedScenario loaded = read_scenario_or_platform(with_changes(arguments), arguments.allow_commands);
  const fs::path target = output_path(arguments, "-platform");
  Plot plot;
  plot.name.text = "platform";
  plot.type = Plot::Type::platform;
  OutputFolder folder(target, "show", picture_names({plot}, ""));
  const Outcome outcome = state_to_show(loaded.scenario, arguments.at);
  Pictures drawing(folder.path());
  drawing.add(plot, draw_platform(loaded.scenario.platform, loaded.scenario.workload, outcome));
  const std::vector<Picture> pictures = drawing.draw();
  folder.commit();
  for (const Picture& picture : pictures) {
    fs::path shown = target / picture.svg.filename();
    if (!arguments.quiet) fmt::print("{}\n", (fs::exists(shown) ? shown : shown.replace_extension(".dot")).string());
  }
  return 0;
}

}  // namespace kumosim
