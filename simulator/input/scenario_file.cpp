#include "input/scenario_file.hpp"

#include <fmt/format.h>

#include "core/installation.hpp"
#include "core/text.hpp"
#include "input/keys/output_keys.hpp"
#include "input/keys/platform_keys.hpp"
#include "input/keys/policy_keys.hpp"
#include "input/workload_builder.hpp"

namespace kumosim {
namespace {

constexpr std::size_t format_version = 1;

struct FailureSpec {
  std::vector<Name> parts;
  FailurePlan plan;
};

struct ScenarioSpec {
  PlatformSpec platform;
  WorkloadSpec workload;
  PolicyChoices policies;
  std::vector<FailureSpec> failures;
  SimulationSettings settings;
  OutputSettings output;
};

void declare_failure(Value& value, FailureSpec& failure) {
  FailurePlan& plan = failure.plan;
  value.key("parts", "Sites, nodes, devices or links, or groups of them, by [path](model.md#names).", failure.parts,
            required);
  const bool once = value.key("at", "They all fail at this time.", plan.at, Unit::time);
  double mean = 0;
  const bool recurring =
      value.key("mtbf", "Each fails on its own, after an exponential time in service with this mean.",
                [&](Value& time) { time.positive(mean, Unit::time); });
  if (recurring) plan.time_between = Distribution::exponential(mean);
  value.key("repair", "How long a failure lasts. Default: for ever.",
            [&](Value& time) { time.distribution(plan.repair = {}, Unit::time); });
  value.check([&] {
    if (once == recurring) throw ValueError("give either at or mtbf");
  });
}

void declare_simulation(Value& value, SimulationSettings& settings) {
  value.key("duration", "Statistics end here, and nothing new arrives. Default: when all is over.",
            [&](Value& time) { time.positive(settings.duration, Unit::time); });
  value.key("warm_up", "Statistics begin here; see [the window](model.md#time).", settings.warm_up, Unit::time);
  value.choice("network", "How shared flows share links: max-min, or by [SimGrid's model of TCP](network.md#tcp).",
               settings.network, {"fair", "tcp"});
  value.key("shortcuts",
            "With `false`, SimGrid runs every task and every transfer on its own. That is slower, and gives the same "
            "results.",
            settings.shortcuts);
  value.check([&] {
    if (settings.warm_up >= settings.duration) throw ValueError("warm_up must be shorter than duration");
  });
}

/// compose() has replaced a path by the file's contents, so that form is only described.
Value::Declare path_or(const Value::Declare& declare) {
  return [declare](Value& value) {
    if (value.describing()) value.scalar({"file", "", {}}, {});
    declare(value);
  };
}

void declare_scenario(Value& value, ScenarioSpec& spec) {
  declare_heading(value, spec.output);
  declare_extends(value);
  value.key("platform", "The hardware. A file is looked for beside this one, then among the shipped ones.",
            path_or([&](Value& platform) { declare_platform(platform, spec.platform); }), required);
  value.key("workload", "Applications and requests, or likewise a file.",
            path_or([&](Value& workload) { declare_workload(workload, spec.workload); }), required);
  value.key("policies", "Who decides what.", [&](Value& policies) { declare_policies(policies, spec.policies); });
  value.key("failures", "Parts that fail.", [&](Value& failures) {
    failures.one_or_list([&](Value& item) { declare_failure(item, spec.failures.emplace_back()); });
  });
  value.key("simulation", "How long to run.",
            [&](Value& simulation) { declare_simulation(simulation, spec.settings); });
  value.key("output", "What to write beyond the usual tables.",
            [&](Value& output) { declare_output(output, spec.output); });
  value.key("seed", "Of all random draws.", [&](Value& seed) {
    seed.scalar({"count", "1", {}}, [&](const std::string& text) { spec.settings.seed = parse_count(text); });
  });
  std::size_t format = format_version;
  value.key("format", "The version of this file's format.", format);
  std::string written_by;
  value.key("version", "The kumosim that wrote a resolved scenario.", written_by);
  value.check([&] {
    if (format > format_version)
      throw ValueError(fmt::format("format {} needs a newer kumosim than {}", format, version()));
  });
}

void check_currencies(const PlatformSpec& platform, Reading& reading) {
  std::string currency = platform.currency;
  for (const auto& [code, where] : reading.currencies) {
    if (currency.empty()) currency = code;
    if (!same_currency(code, currency))
      reading.errors.error(
          where, fmt::format("this price is in {}, but the currency is {}", in_quotes(code), in_quotes(currency)));
  }
}

std::vector<FailurePlan> resolve_failures(const std::vector<FailureSpec>& specs, const Platform& platform,
                                          Diagnostics& errors) {
  std::vector<FailurePlan> plans;
  for (const FailureSpec& spec : specs) {
    FailurePlan& plan = plans.emplace_back(spec.plan);
    for (const Name& name : spec.parts)
      errors.attempt(name.where,
                     [&] { std::ranges::copy(select_parts(platform, name.text), std::back_inserter(plan.parts)); });
  }
  return plans;
}

/// Leaves what has had errors harmless, so that the names in the rest can still be looked up.
void drop_broken_parts(ScenarioSpec& spec) {
  for (Tier& tier : spec.platform.tiers)
    std::erase_if(tier.fabrics, [](const FabricType& fabric) { return !fabric.topology || fabric.members.empty(); });
  std::erase_if(spec.platform.links, [](const SiteLink& link) { return link.from.empty() || link.to.empty(); });
  for (Application& application : spec.workload.applications) {
    std::erase_if(application.graph.flows, [](const Flow& flow) { return flow.from.empty() || flow.to.empty(); });
    if (application.graph.tasks.empty()) application.graph.tasks.emplace_back();
    for (Task& task : application.graph.tasks) task.variants.resize(std::max<std::size_t>(task.variants.size(), 1));
  }
}

DocumentPtr with_value(const DocumentPtr& document, const std::string& key, const std::string& value) {
  return with_override(document, {key, value, Location::of_file("--set " + key), {}});
}

const Document& section_or_all(const Document& document, const char* section) {
  return document.find(section) ? *document.find(section) : document;
}

}  // namespace

LoadedScenario load_scenario(DocumentPtr document, bool allow_commands, const Reading::Redirect& redirect) {
  ScenarioSpec spec;
  Reading reading;
  reading.redirect = redirect;
  read_document(*document, "the scenario", reading, [&](Value& value) { declare_scenario(value, spec); });
  check_currencies(spec.platform, reading);
  LoadedScenario loaded;
  for (const auto& [policy, command] : spec.policies.commands) {
    std::error_code not_a_file;
    for (const std::string& word : command.words) {
      if (fs::is_regular_file(command.folder / word, not_a_file)) loaded.programs.push_back(command.folder / word);
    }
    loaded.has_commands = true;
    if (!allow_commands)
      reading.errors.error(policy.where, "this scenario starts a program; add --allow-commands if you trust it");
    document = with_value(document, "policies." + policy.text + ".folder", yaml_string(command.folder));
  }
  // Names are looked up even after errors elsewhere, so that one pass finds as much as it can.
  Scenario& scenario = loaded.scenario;
  if (reading.errors.count() > 0) drop_broken_parts(spec);
  if (spec.platform.tiers.empty()) reading.errors.throw_if_any();
  const bool built = reading.errors.attempt(
      document->where, [&] { scenario.platform = Platform::build(std::move(spec.platform), reading.errors); });
  if (!built || spec.workload.applications.empty()) reading.errors.throw_if_any();
  scenario.settings = spec.settings;
  scenario.platform.network = spec.settings.network;
  scenario.workload = build_workload(std::move(spec.workload), scenario.platform, spec.settings, reading);
  scenario.failures = resolve_failures(spec.failures, scenario.platform, reading.errors);
  reading.errors.throw_if_any();
  scenario.policies = spec.policies.finish(scenario.platform, scenario.workload, spec.settings.seed);
  loaded.output = std::move(spec.output);
  loaded.warnings = scenario.platform.spec->warnings;
  std::ranges::move(reading.warnings, std::back_inserter(loaded.warnings));
  loaded.files = std::move(reading.files);
  loaded.document = std::move(document);
  return loaded;
}

std::map<fs::path, std::string> LoadedScenario::copy_names() const {
  std::map<fs::path, std::string> names;
  std::set<std::string> taken;
  for (const auto& [value, path] : files) {
    if (names.contains(path)) continue;
    std::string name = path.filename();
    while (!taken.insert(name).second) name.insert(0, "_");  // two files of one name get different copies
    names.emplace(path, "inputs/" + name);
  }
  return names;
}

std::string LoadedScenario::resolved_yaml(const std::map<fs::path, std::string>& names) const {
  DocumentPtr stamped = with_value(document, "seed", std::to_string(scenario.settings.seed));
  stamped =
      with_value(with_value(stamped, "format", std::to_string(format_version)), "version", std::string(version()));
  Replacements replaced;
  for (const auto& [value, path] : files) replaced[value] = names.at(path);
  return to_yaml(*stamped, replaced) + "\n";
}

void LoadedScenario::copy_inputs(const fs::path& folder) const {
  for (const auto& [path, name] : copy_names()) {
    fs::create_directories((folder / name).parent_path());
    fs::copy_file(path, folder / name, fs::copy_options::overwrite_existing);
    fs::permissions(folder / name, fs::perms::owner_write, fs::perm_options::add);
  }
}

Platform load_platform_alone(const Document& document) {
  PlatformSpec spec;
  Reading reading;
  read_document(section_or_all(document, "platform"), "the platform", reading,
                [&](Value& value) { declare_platform(value, spec); });
  check_currencies(spec, reading);
  reading.errors.throw_if_any();
  Platform platform = Platform::build(std::move(spec), reading.errors);
  reading.errors.throw_if_any();
  return platform;
}

void check_workload_alone(const Document& document) {
  WorkloadSpec spec;
  Reading reading;
  read_document(section_or_all(document, "workload"), "the workload", reading,
                [&](Value& value) { declare_workload(value, spec); });
  reading.errors.throw_if_any();
  check_workload_alone(std::move(spec), reading);
  reading.errors.throw_if_any();
}

std::vector<Value::Declare> scenario_file_forms() {
  const auto spec = std::make_shared<ScenarioSpec>();
  return {[spec](Value& value) { declare_scenario(value, *spec); },
          [spec](Value& value) { declare_platform(value, spec->platform); },
          [spec](Value& value) { declare_workload(value, spec->workload); }};
}

}  // namespace kumosim
