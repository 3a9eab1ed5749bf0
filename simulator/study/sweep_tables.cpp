#include "study/sweep_tables.hpp"

#include <fmt/format.h>

#include "core/csv.hpp"
#include "results/pictures/page.hpp"
#include "study/run.hpp"

namespace kumosim {
namespace {

std::vector<std::string> with(std::vector<std::string> columns, const std::vector<std::string>& more) {
  columns.insert(columns.end(), more.begin(), more.end());
  return columns;
}

std::vector<std::string> with_intervals(const std::vector<std::string>& metrics) {
  std::vector<std::string> columns{"seeds"};
  for (const std::string& metric : metrics) columns.insert(columns.end(), {metric, metric + "_ci95"});
  return columns;
}

void write_means(const SweepData& data, const fs::path& path, bool as_differences) {
  CsvWriter table(path, with(data.plan.columns(), with_intervals(summary_keys())));
  for (std::size_t point = 0; point < data.plan.points(); ++point) {
    if (as_differences && data.plan.baseline_of(point) == point) continue;
    std::size_t runs = 0;
    const std::vector<Interval> intervals =
        data.intervals(point, as_differences ? std::optional(data.plan.baseline_of(point)) : std::nullopt, runs);
    for (const std::string& label : data.plan.labels(point)) table.cell(label);
    table.cell(runs);
    for (const Interval& interval : intervals) table.cell(interval.mean()).cell(interval.half_width());
    table.end_row();
  }
  table.close();
}

std::vector<Plot> usual_plots(const SweepPlan& plan) {
  std::vector<Plot> plots;
  for (const std::string& metric : plan.spec().axes.empty() || plan.spec().axes.size() > 2
                                       ? std::vector<std::string>()
                                       : leading_metrics(plan.spec())) {
    Plot& plot = plots.emplace_back();
    plot.name.text = metric;
    plot.type = plan.spec().axes[0].levels.size() > 6 ? Plot::Type::lines : Plot::Type::bars;
    plot.x.text = plan.spec().axes[0].columns[0];
    plot.y = {{metric, {}}};
    if (plan.spec().axes.size() > 1) plot.by.text = plan.spec().axes[1].columns[0];
  }
  return plots;
}

std::vector<Plot> plots_of(const SweepPlan& plan) {
  const OutputSettings& output = plan.spec().output;
  return output.plots.empty() && output.report ? usual_plots(plan) : output.plots;
}

}  // namespace

std::vector<Interval> SweepData::intervals(std::size_t point, std::optional<std::size_t> other,
                                           std::size_t& runs) const {
  std::vector<Interval> result(summary_keys().size());
  for (std::size_t index = 0; index < seeds; ++index) {
    const std::vector<double> values = journal.values(key(point, index));
    const std::vector<double> base = other ? journal.values(key(*other, index)) : std::vector<double>(result.size());
    if (values.size() != result.size() || base.size() != result.size()) continue;
    ++runs;
    for (std::size_t i = 0; i < result.size(); ++i) result[i].add(values[i] - base[i]);
  }
  return result;
}

std::vector<std::string> write_sweep_tables(const SweepData& data, const fs::path& folder) {
  std::vector<std::string> failures;
  CsvWriter runs(folder / "runs.csv", with(with(data.plan.columns(), {"seed"}), summary_keys()));
  std::optional<CsvWriter> failed;
  for (std::size_t point = 0; point < data.plan.points(); ++point) {
    const std::vector<std::string> labels = data.plan.labels(point);
    for (std::size_t index = 0; index < data.seeds; ++index) {
      const std::vector<double> values = data.journal.values(data.key(point, index));
      if (values.empty() && !failed)
        failed.emplace(folder / "failed_runs.csv", with(data.plan.columns(), {"seed", "cause"}));
      CsvWriter& table = values.empty() && failed ? *failed : runs;
      for (const std::string& label : labels) table.cell(label);
      table.cell(std::to_string(data.plan.first_seed() + index));
      for (const double value : values) table.cell(value);
      if (values.empty()) {
        const std::string cause = data.journal.failure(data.key(point, index));
        table.cell(cause);
        failures.push_back(
            fmt::format("the run with {} {}", data.plan.describe({point, data.plan.first_seed() + index}), cause));
      }
      table.end_row();
    }
  }
  runs.close();
  if (failed) failed->close();
  write_means(data, folder / "means.csv", false);
  if (!data.plan.spec().baseline.empty()) write_means(data, folder / "differences.csv", true);
  return failures;
}

std::vector<std::string> sweep_result_names(const SweepPlan& plan) {
  std::vector<std::string> names = picture_names(plots_of(plan), "plots/");
  names.insert(names.end(), {"runs.csv", "means.csv", "failed_runs.csv"});
  if (!plan.spec().baseline.empty()) names.emplace_back("differences.csv");
  if (plan.spec().output.report) names.emplace_back("report.html");
  return names;
}

std::vector<std::string> leading_metrics(const SweepSpec& spec) {
  std::vector<std::string> metrics;
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(summary_keys(), name) > 0 && std::ranges::count(metrics, name) == 0) metrics.push_back(name);
  };
  add(spec.precision.metric.text);
  for (const Plot& plot : spec.output.plots) {
    for (const Name& y : plot.y) add(y.text);
  }
  for (const char* usual : {"rejected", "mean_satisfaction", "moved", "mean_response_time_s", "makespan_s"}) {
    if (spec.output.plots.empty()) add(usual);
  }
  return metrics;
}

std::vector<Picture> illustrate_sweep(const SweepData& data, const std::vector<std::string>& failures,
                                      const fs::path& folder) {
  constexpr std::size_t most_listed = 20;
  const OutputSettings& output = data.plan.spec().output;
  Pictures drawing(folder / "plots");
  for (const Plot& plot : plots_of(data.plan)) drawing.add(plot, folder / (plot.table_or("means") + ".csv"));
  std::vector<Picture> pictures = drawing.draw();
  if (!output.report) return pictures;
  Page page(output.title);
  page.paragraph(output.description);
  page.paragraph(fmt::format("{} points with {} seeds each. Error bars and ± are 95% Student-t intervals.",
                             data.plan.points(), data.seeds));
  for (std::size_t i = 0; i < std::min(failures.size(), most_listed); ++i) page.paragraph("Failed: " + failures[i]);
  page.pictures(pictures);
  const std::vector<std::string> columns = with(data.plan.columns(), with_intervals(leading_metrics(data.plan.spec())));
  page.heading("Means");
  page.table(folder / "means.csv", columns);
  if (!data.plan.spec().baseline.empty()) {
    page.heading("Paired differences from the baseline");
    page.table(folder / "differences.csv", columns);
  }
  page.heading("Details");
  page.listing("The scenario of the first point", data.plan.load({0, data.plan.first_seed()}).resolved_yaml());
  page.write(folder / "report.html");
  return pictures;
}

}  // namespace kumosim
