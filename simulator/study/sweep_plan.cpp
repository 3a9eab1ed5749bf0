#include "study/sweep_plan.hpp"

#include <fmt/format.h>

#include "core/installation.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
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

LoadedScenario SweepPlan::load(const SweepRun& run) const {
  return load_scenario(with_override(document(run.point), parse_override("seed=" + std::to_string(run.seed), "--set")),
                       allow_commands_);
}

const std::string& SweepPlan::file_identity(const fs::path& path) {
  const auto [entry, is_new] = file_identities_.try_emplace(path);
  if (is_new) entry->second = fingerprint_file(path);
  return entry->second;
}

const std::string& SweepPlan::identity(std::size_t point) {
  if (!identities_[point].empty()) return identities_[point];
  try {
    LoadedScenario loaded = load({point, first_seed_});
    loaded.scenario.settings.seed = 0;
    std::string all = file_identity(program_path()) + loaded.resolved_yaml();
    for (const auto& [value, path] : loaded.files) all += file_identity(path);
    for (const fs::path& path : loaded.programs) all += file_identity(path);
    return identities_[point] = fingerprint(all);
  } catch (const InputError& failure) {
    throw InputError(std::vector<std::string>{failure.what(), "at the point " + describe({point, first_seed_})});
  }
}

}  // namespace kumosim
