#include "results/pictures/run_report.hpp"

#include "core/text.hpp"
#include "results/headlines.hpp"

namespace kumosim {
namespace {

std::vector<Plot> usual_plots(bool has_response_times, const std::vector<Plot>& declared) {
  std::vector<Plot> plots = declared;
  const auto add = [&](const char* name, Plot::Type type, const char* title) {
    const auto same = [&](const Plot& other) {
      return other.name.text == name || (other.type == type && type != Plot::Type::bars);
    };
    if (std::ranges::any_of(plots, same)) return false;
    Plot& plot = plots.emplace_back();
    plot.name.text = name;
    plot.type = type;
    plot.title = title;
    return true;
  };
  if (add("placed", Plot::Type::bars, "Where requests went")) {
    plots.back().x.text = "name";
    plots.back().y = {{"placed", {}}};
    plots.back().where = {{"group", "tier"}};
    plots.back().labels = {{"name", "Tier"}, {"placed", "Requests placed"}};
  }
  if (has_response_times) add("response-times", Plot::Type::cdf, "Measured response times");
  add("platform", Plot::Type::platform, "");
  return plots;
}

Page::Rows rejections(const Finished& run) {
  std::map<std::pair<std::string_view, std::string_view>, std::pair<std::size_t, std::string_view>> counted;
  for (std::size_t id = 0; id < run.outcome.requests.size(); ++id) {
    const RequestOutcome& outcome = run.outcome.requests[id];
    if (run.was_placed(id) || !run.counts(id)) continue;
    ++counted.try_emplace({run.application(id).name.text, outcome.rejection().cause}, 0, outcome.rejection().reason)
          .first->second.first;
  }
  Page::Rows rows{{"Application", "Cause", "Requests", "The first of them"}};
  for (const auto& [key, value] : counted)
    rows.push_back({std::string(key.first), replace_all(std::string(key.second), "_", " "), std::to_string(value.first),
                    std::string(value.second)});
  return rows;
}

}  // namespace

std::vector<Diagram> draw_platform(const Platform& platform, const Workload& workload, const Outcome& outcome) {
  std::vector<Diagram> diagrams = draw_fabrics(platform, workload, outcome);
  diagrams.insert(diagrams.begin(), draw_sites(platform));
  return diagrams;
}

std::vector<std::string> illustration_names(const OutputSettings& output) {
  std::vector<std::string> names =
      picture_names(output.report ? usual_plots(true, output.plots) : output.plots, "plots/");
  if (output.report) names.emplace_back("report.html");
  return names;
}

std::vector<Picture> illustrate_run(const Finished& run, const Summary& summary, const OutputSettings& output,
                                    const std::string& scenario_text, const fs::path& folder) {
  Pictures drawing(folder / "plots");
  for (const Plot& plot :
       output.report ? usual_plots(summary["completed_invocations"] > 0, output.plots) : output.plots) {
    if (plot.type == Plot::Type::platform)
      drawing.add(plot, draw_platform(run.platform(), run.scenario.workload, run.outcome));
    if (plot.type != Plot::Type::platform) drawing.add(plot, folder / (plot.table_or("breakdown") + ".csv"));
  }
  std::vector<Picture> pictures = drawing.draw();
  if (!output.report) return pictures;
  Page page(output.title);
  page.paragraph(output.description);
  page.facts(headlines(run, summary));
  page.heading("Pictures");
  page.pictures(pictures);
  page.heading("By application and tier");
  page.table(folder / "breakdown.csv",
             {"group", "name", "requests", "placed", "rejected", "mean_final_price_per_month", "mean_satisfaction",
              "moved", "invocations", "mean_response_time_s", "p99_response_time_s"});
  if (summary["rejected"] > 0) {
    page.heading("Why requests were rejected");
    page.table(rejections(run));
  }
  page.heading("Details");
  page.listing("summary.json", summary.json());
  page.listing("scenario.yaml", scenario_text);
  page.write(folder / "report.html");
  return pictures;
}

}  // namespace kumosim
