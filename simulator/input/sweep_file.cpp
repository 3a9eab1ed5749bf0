#include "input/sweep_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/installation.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/keys/output_keys.hpp"
#include "input/keys/platform_keys.hpp"
#include "input/yaml/reader.hpp"

namespace kumosim {
namespace {

using Axis = SweepSpec::Axis;

/// "10 Mbps..50 Mbps..10 Mbps" or "1..5". Returns nothing for any other text.
std::vector<std::string> expand_range(const std::string& text) {
  const std::vector<std::string> parts = split(replace_all(text, "..", "\n"), '\n');
  if (parts.size() < 2 || parts.size() > 3 ||
      std::ranges::any_of(parts, [](const std::string& part) { return unit_of(part).size() == trim(part).size(); }))
    return {};
  std::string unit;
  std::vector<double> numbers;
  for (const std::string& part : parts) {
    const std::string_view own = unit_of(part);
    if (!own.empty() && !unit.empty() && own != unit) throw ValueError("the parts of a range must have one unit");
    if (!own.empty()) unit = own;
    numbers.push_back(parse_number(trim(part).substr(0, trim(part).size() - own.size())));
  }
  numbers.resize(3, 1);
  const double steps = numbers[2] > 0 ? std::floor((numbers[1] - numbers[0]) / numbers[2] + 1e-9) : -1;
  if (steps < 0 || steps >= limits::sweep_runs)
    throw ValueError(fmt::format("a range must rise, in fewer than the limit of {} steps", limits::sweep_runs));
  std::vector<std::string> values;
  for (std::size_t i = 0; i <= static_cast<std::size_t>(steps); ++i)
    values.push_back(format_number(numbers[0] + static_cast<double>(i) * numbers[2]) +
                     (unit.empty() ? "" : " " + unit));
  return values;
}

/// The values of a key, from a YAML list whose items may be ranges.
Axis axis_of(const Override& given) {
  const DocumentPtr list = parse_yaml(given.value, given.where, given.folder);
  Axis axis{{given.key}, {}};
  try {
    for (const DocumentPtr& item : list->kind == Document::Kind::list ? list->items : std::vector{list}) {
      const std::string text = to_yaml(*item, {}, true);
      const std::vector<std::string> range = expand_range(item->text);
      for (const std::string& value : range)
        axis.levels.push_back({{value}, {{given.key, value, given.where, given.folder}}, {}});
      if (range.empty())
        axis.levels.push_back({{item->kind == Document::Kind::scalar ? item->text : text},
                               {{given.key, text, given.where, given.folder}},
                               {}});
    }
    if (axis.levels.empty()) throw ValueError("there are no values to vary");
    if (keyword(given.key) == "seed")
      throw ValueError("seeds are varied by --seeds and --seed, or seeds and first_seed");
  } catch (const ValueError& failure) {
    throw InputError(given.where, failure.what());
  }
  return axis;
}

Axis paired(const std::vector<Override>& lists) {
  Axis axis = axis_of(lists[0]);
  for (std::size_t i = 1; i < lists.size(); ++i) {
    const Axis other = axis_of(lists[i]);
    if (other.levels.size() != axis.levels.size())
      throw InputError(lists[i].where, fmt::format("paired lists must be equally long, not {} and {}",
                                                   axis.levels.size(), other.levels.size()));
    axis.columns.push_back(lists[i].key);
    for (std::size_t level = 0; level < axis.levels.size(); ++level) {
      axis.levels[level].labels.push_back(other.levels[level].labels[0]);
      axis.levels[level].changes.push_back(other.levels[level].changes[0]);
    }
  }
  return axis;
}

Override list_from_flag(const std::string& assignment, const char* option) {
  Override list = parse_override(assignment, option);
  list.value = "[" + list.value + "]";
  return list;
}

void declare_changes(Value& value, std::vector<Override>& changes) {
  value.entries([&](const Name& key, Value& entry) {
    entry.any([&](const std::string& text) { changes.push_back({key.text, text, key.where, entry.folder()}); });
  });
}

Value::Declare scenario_path(fs::path& target) {
  return [&target](Value& value) {
    value.scalar({"file", "", {}}, [&](const std::string& text) {
      target = find_or_shipped(value.folder(), text, "scenarios");
      std::error_code unreadable;
      if (!fs::exists(target, unreadable))
        throw ValueError(in_quotes(target.string()) + " cannot be opened: there is no such file");
    });
  };
}

void declare_cases(Value& value, SweepSpec& sweep) {
  Axis axis{{"case"}, {}};
  value.entries([&](const Name& name, Value& entry) {
    SweepSpec::Level& level = axis.levels.emplace_back(SweepSpec::Level{{name.text}, {}, {}});
    entry.key("scenario", "In place of the sweep's.", scenario_path(level.scenario));
    entry.key("set", "Keys and values for this case.",
              [&](Value& changes) { declare_changes(changes, level.changes); });
    entry.check([&] {
      if (level.scenario.empty() && sweep.scenario.empty()) throw ValueError("needs a scenario, as the sweep has none");
    });
  });
  if (!axis.levels.empty()) sweep.axes.push_back(std::move(axis));
}

}  // namespace

void SweepSpec::vary(const std::string& assignment) {
  Axis axis = axis_of(list_from_flag(assignment, "--vary"));
  std::erase_if(axes, [&](const Axis& other) {
    return other.columns == axis.columns && !other.levels[0].changes.empty() &&
           other.levels[0].changes[0].where.line > 0;
  });
  axes.push_back(std::move(axis));
}

void SweepSpec::vary_together(const std::vector<std::string>& assignments) {
  std::vector<Override> lists;
  lists.reserve(assignments.size());
  for (const std::string& assignment : assignments) lists.push_back(list_from_flag(assignment, "--together"));
  if (!lists.empty()) axes.push_back(paired(lists));
}

void declare_sweep(Value& value, SweepSpec& sweep) {
  declare_heading(value, sweep.output);
  declare_extends(value);
  value.key("scenario", "The scenario to vary.", scenario_path(sweep.scenario));
  value.key("set", "Keys and values for every run, as `--set`.",
            [&](Value& changes) { declare_changes(changes, sweep.fixed); });
  value.key("cases", "Named alternatives, in the column `case`.", [&](Value& cases) { declare_cases(cases, sweep); });
  value.key("vary", "Keys, each with a list of values or a range such as `100..400..100`. Every combination is run.",
            [&](Value& vary) {
              std::vector<Override> lists;
              declare_changes(vary, lists);
              vary.check([&] { std::ranges::transform(lists, std::back_inserter(sweep.axes), axis_of); });
            });
  value.key("together", "Keys whose lists advance together.", [&](Value& groups) {
    groups.one_or_list([&](Value& group) {
      std::vector<Override> lists;
      declare_changes(group, lists);
      group.check([&] {
        if (!lists.empty()) sweep.axes.push_back(paired(lists));
      });
    });
  });
  value.key("seeds", "Runs at each point. All points get the same seeds.",
            [&](Value& seeds) { seeds.count(sweep.seeds, 1, limits::sweep_runs); });
  std::size_t first_seed = 1;
  if (value.key("first_seed", "If not given, the scenario's seed.", first_seed)) sweep.first_seed = first_seed;
  value.key("baseline", "Columns and values. Other points are compared, seed by seed, with the point that has these.",
            [&](Value& changes) { declare_changes(changes, sweep.baseline); });
  value.key("precision", "Adds seeds until an interval is narrow enough at every point.", [&](Value& precision) {
    precision.key("metric", "A key of summary.json.", sweep.precision.metric, required);
    precision.key("within",
                  "The most that its 95% interval may reach to each side: a number, or a percentage of the mean.",
                  sweep.precision.within, required);
    precision.key("max_seeds", "Where to give up.",
                  [&](Value& seeds) { seeds.count(sweep.precision.max_seeds, 2, limits::sweep_runs); });
  });
  value.key("timeout", "The wall-clock time that one run may take.",
            [&](Value& time) { time.positive(sweep.timeout, Unit::time); });
  declare_pictures(value, sweep.output);
  value.check([&] {
    if (sweep.scenario.empty() && (sweep.axes.empty() || sweep.axes[0].columns[0] != "case"))
      throw ValueError("needs a scenario");
  });
}

SweepSpec load_sweep(const Document& document) {
  SweepSpec sweep;
  Reading reading;
  read_document(document, "the sweep", reading, [&](Value& value) { declare_sweep(value, sweep); });
  reading.errors.throw_if_any();
  return sweep;
}

}  // namespace kumosim
