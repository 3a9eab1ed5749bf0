#include "input/keys/output_keys.hpp"

#include <algorithm>

namespace kumosim {
namespace {

Value::Declare texts(std::map<std::string, std::string>& target) {
  return [&target](Value& value) {
    value.entries([&](const Name& name, Value& entry) { entry.plain(target[name.text]); });
  };
}

void declare_plot(Value& value, Plot& plot) {
  using Type = Plot::Type;
  value.choice("type", "`grid` colours cell (x, y) by `by`; `platform` draws the platform as the run left it.",
               plot.type, {"lines", "bars", "stacked-bars", "cdf", "time-series", "gantt", "grid", "platform"});
  value.key("title", "Above the plot.", plot.title);
  value.key("note", "Below it, in reports.", plot.note);
  value.key("table",
            "A result table, without `.csv`. Default: `means` in a sweep; in a run `timeseries`, `tasks` or "
            "`response_times`, as the type suggests, else `breakdown`.",
            plot.table);
  value.key("x", "A column.", plot.x);
  value.key("y", "Columns, each a series. One that has a column `<name>_ci95` beside it gets error bars.", plot.y);
  value.key("by", "A column with a series for each of its values.", plot.by);
  value.key("where", "Only the rows that have these values.", texts(plot.where));
  value.key("labels", "Other words for columns and values.", texts(plot.labels));
  value.key("x_label", "Default: from the column's name and unit.", plot.x_label);
  value.key("y_label", "Likewise.", plot.y_label);
  value.key("y_scale", "Multiplies y, as 1000 for milliseconds.",
            [&](Value& scale) { scale.positive(plot.y_scale, Unit::number); });
  value.key("log_x", "A logarithmic x axis.", plot.log_x);
  value.key("log_y", "A logarithmic y axis.", plot.log_y);
  value.key("from_zero", "Whether the y axis includes 0.", plot.from_zero);
  value.key("published", "Values from elsewhere, drawn as black marks.", [&](Value& list) {
    list.list([&](Value& item) {
      Plot::Published& point = plot.published.emplace_back();
      item.key("x", "As in the table.", point.x, required);
      item.key("y", "On the axis as drawn.", point.y, Unit::number, required);
      item.key("series", "The bar that it belongs to, if there are several.", point.series);
    });
  });
  value.check([&] {
    const std::string& name = plot.name.text;
    const auto unsafe = [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-' && c != '_'; };
    if (name.empty() || name.size() > 100 || name[0] == '-' || std::ranges::any_of(name, unsafe))
      throw ValueError("a plot's name becomes a file name, so use letters, digits, - and _");
    const bool needs_x = plot.type == Type::lines || plot.type == Type::bars || plot.type == Type::stacked_bars ||
                         plot.type == Type::grid;
    if (needs_x && plot.x.empty()) throw ValueError("this type of plot needs x");
    if ((needs_x || plot.type == Type::time_series) && plot.y.empty()) throw ValueError("this type of plot needs y");
  });
}

}  // namespace

void declare_heading(Value& value, OutputSettings& output) {
  value.key("title", "One line, for lists and reports.", output.title);
  value.key("description", "More, for reports.", output.description);
}

void declare_pictures(Value& value, OutputSettings& output) {
  value.key("report", "Writes report.html.", output.report);
  value.key("plots", "Drawn to plots/ as SVG and PDF.", [&](Value& plots) {
    plots.entries([&](const Name& name, Value& entry) {
      output.plots.emplace_back().name = name;
      entry.shape("plot", [&](Value& same) { declare_plot(same, output.plots.back()); });
    });
  });
}

void declare_output(Value& value, OutputSettings& output) {
  value.key("invocations", "Writes a row for each invocation.", output.invocations);
  value.key("tasks", "Writes each run of each task, as a table and as a Chrome trace for Perfetto.", output.tasks);
  value.key("sample_every", "Writes a time series of device and link use.", output.sample_every, Unit::time);
  value.key("allocation", "Writes what is held of each kind of device against what has been asked for.",
            output.allocation);
  value.key("lp", "Writes each round of reconfiguration as an LP file.", output.lp);
  value.key("hindsight", "Works out the most requests that any policy could have admitted.", output.hindsight);
  declare_pictures(value, output);
  for (const Plot& plot : output.plots) {
    output.tasks |= plot.table_or("") == "tasks";
    output.invocations |= plot.table_or("") == "invocations";
    output.allocation |= plot.table_or("") == "allocation";
    value.check([&] {
      if (plot.table_or("") == "timeseries" && output.sample_every == 0)
        throw ValueError("a time series needs sample_every");
    });
  }
}

}  // namespace kumosim
