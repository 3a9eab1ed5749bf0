#include "study/sweep_plan.hpp"

#include <fmt/format.h>

#include "core/fingerprint.hpp"
#include "core/installation.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "study/review.hpp"
#include "study/run.hpp"

namespace kumosim {

SweepPlan::SweepPlan(SweepSpec spec, bool allow_commands) : spec_(std::move(spec)), allow_commands_(allow_commands) {
  for (const SweepSpec::Axis& axis : spec_.axes) {
    points_ = std::min(points_ * axis.levels.size(), limits::sweep_runs + 1);
    for (const std::string& column : axis.columns) {
      if (std::ranges::count(columns_, column) > 0) throw InputError({}, in_quotes(column) + " is varied twice");
      columns_.push_back(column);
    }
    for (const SweepSpec::Level& level : axis.levels) {
      if (!level.scenario.empty()) scenarios_[level.scenario];
    }
  }
  if (points_ * std::min(spec_.seeds, limits::sweep_runs + 1) > limits::sweep_runs)
    throw InputError({}, fmt::format("the sweep has more than the limit of {} runs", limits::sweep_runs));
  if (!spec_.scenario.empty()) scenarios_[spec_.scenario];
  for (auto& [path, document] : scenarios_) document = compose(path);
  std::ranges::for_each(spec_.fixed, read_value);
  for (SweepSpec::Axis& axis : spec_.axes) {
    for (SweepSpec::Level& level : axis.levels) std::ranges::for_each(level.changes, read_value);
  }
  identities_.resize(points_);
  find_baseline();
  check_columns();
  first_seed_ = spec_.first_seed            ? *spec_.first_seed
                : document(0)->find("seed") ? load_scenario(document(0), allow_commands).scenario.settings.seed
                                            : 1;
}

void SweepPlan::find_baseline() {
  for (const Override& wanted : spec_.baseline) {
    const auto axis = std::ranges::find_if(
        spec_.axes, [&](const SweepSpec::Axis& one) { return std::ranges::count(one.columns, wanted.key) > 0; });
    if (axis == spec_.axes.end()) throw InputError(wanted.where, unknown_name("varied key", wanted.key, columns_));
    const auto column = static_cast<std::size_t>(std::ranges::find(axis->columns, wanted.key) - axis->columns.begin());
    const DocumentPtr value = parse_yaml(wanted.value, wanted.where, {});
    const std::string label = value->kind == Document::Kind::scalar ? value->text : to_yaml(*value, {}, true);
    std::vector<std::string> known;
    for (const SweepSpec::Level& level : axis->levels) known.push_back(level.labels[column]);
    const auto level = std::ranges::find(known, label);
    if (level == known.end()) throw InputError(wanted.where, unknown_name("value", label, known));
    baseline_levels_[static_cast<std::size_t>(axis - spec_.axes.begin())] =
        static_cast<std::size_t>(level - known.begin());
  }
}

void SweepPlan::check_columns() const {
  const Name& metric = spec_.precision.metric;
  if (!metric.empty() && std::ranges::count(summary_keys(), metric.text) == 0)
    throw InputError(metric.where, unknown_name("metric", metric.text, summary_keys()));
  for (const Plot& plot : spec_.output.plots) {
    std::vector<std::string> tables{"means", "runs"};
    if (!spec_.baseline.empty()) tables.emplace_back("differences");
    const std::string table = plot.type == Plot::Type::platform ? "platform" : plot.table_or("means");
    if (std::ranges::count(tables, table) == 0)
      throw InputError(plot.name.where, "a sweep has an " + unknown_name("table", table, tables));
    std::vector<std::string> known = columns_;
    known.emplace_back(table == "runs" ? "seed" : "seeds");
    known.insert(known.end(), summary_keys().begin(), summary_keys().end());
    check_plot_columns(plot, known);
  }
}

std::vector<std::size_t> SweepPlan::levels(std::size_t point) const {
  std::vector<std::size_t> result(spec_.axes.size());
  for (std::size_t axis = result.size(); axis-- > 0; point /= spec_.axes[axis].levels.size())
    result[axis] = point % spec_.axes[axis].levels.size();
  return result;
}

std::vector<std::string> SweepPlan::labels(std::size_t point) const {
  std::vector<std::string> result;
  const std::vector<std::size_t> at = levels(point);
  for (std::size_t axis = 0; axis < at.size(); ++axis)
    std::ranges::copy(spec_.axes[axis].levels[at[axis]].labels, std::back_inserter(result));
  return result;
}

std::string SweepPlan::describe(const SweepRun& run) const {
  std::string text;
  const std::vector<std::string> values = labels(run.point);
  for (std::size_t i = 0; i < values.size(); ++i) text += fmt::format("{}={}, ", columns_[i], values[i]);
  return text + fmt::format("seed {}", run.seed);
}

std::size_t SweepPlan::baseline_of(std::size_t point) const {
  std::vector<std::size_t> at = levels(point);
  for (const auto& [axis, level] : baseline_levels_) at[axis] = level;
  std::size_t baseline = 0;
  for (std::size_t axis = 0; axis < at.size(); ++axis) baseline = baseline * spec_.axes[axis].levels.size() + at[axis];
  return baseline;
}

DocumentPtr SweepPlan::document(std::size_t point) const {
  fs::path scenario = spec_.scenario;
  std::vector<Override> changes = spec_.fixed;
  const std::vector<std::size_t> at = levels(point);
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    const SweepSpec::Level& level = spec_.axes[axis].levels[at[axis]];
    if (!level.scenario.empty()) scenario = level.scenario;
    changes.insert(changes.end(), level.changes.begin(), level.changes.end());
  }
  DocumentPtr result = scenarios_.at(scenario);
  for (const Override& change : changes) result = with_override(result, change);
  return result;
}

DocumentPtr with_seed(const DocumentPtr& scenario, std::uint64_t seed) {
  return with_override(scenario, parse_override("seed=" + std::to_string(seed), "--set"));
}

LoadedScenario SweepPlan::load(const SweepRun& run) const {
  const auto copy_of = [&](const fs::path& file) { return copies_.empty() ? file : fs::path(copies_.at(file)); };
  return load_scenario(with_seed(document(run.point), run.seed), allow_commands_, copy_of);
}

std::string SweepPlan::self_contained(std::size_t point) const {
  return load({point, first_seed_}).resolved_yaml(copies_);
}

std::vector<std::string> SweepPlan::check(std::size_t point) {
  LoadedScenario loaded = load({point, first_seed_});
  loaded.output.sample_every = 0;  // a sweep takes no samples
  std::vector<std::string> warnings = review(loaded);
  loaded.scenario.settings.seed = 0;
  identities_[point] = fingerprint(loaded.resolved_yaml());
  std::vector<fs::path> files = loaded.programs;
  for (const auto& [value, path] : loaded.files) files.push_back(path);
  points_by_files_[files].push_back(point);
  return warnings;
}

std::vector<std::string> SweepPlan::check() {
  constexpr std::size_t most_warnings = 20;
  std::set<std::string> seen;
  std::vector<std::string> warnings;
  for (std::size_t point = 0; point < points_; ++point) {
    const std::string at_the_point = "at the point " + describe({point, first_seed_});
    try {
      for (const std::string& warning : check(point)) {
        if (!seen.insert(warning).second || warnings.size() == most_warnings) continue;
        warnings.push_back(points_ > 1 ? fmt::format("{} (first {})", warning, at_the_point) : warning);
      }
    } catch (const InputError& failure) {
      throw InputError(std::vector<std::string>{failure.what(), at_the_point});
    }
  }
  if (seen.size() > warnings.size())
    warnings.push_back(fmt::format("and {} more warnings", seen.size() - warnings.size()));
  return warnings;
}

void SweepPlan::freeze(Snapshot& snapshot) {
  const std::string program = fingerprint_file(program_path());
  for (const auto& [files, points] : points_by_files_) {
    std::string of_files = program;
    for (const fs::path& file : files) {
      of_files += snapshot.take(file);
      copies_[file] = snapshot.copy_of(file);
    }
    for (const std::size_t point : points) identities_[point] = fingerprint(of_files + identities_[point]);
  }
}

}  // namespace kumosim
