#include "results/pictures/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <thread>

#include "core/output_folder.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "results/metrics/sketch.hpp"
#include "results/pictures/gnuplot.hpp"

namespace kumosim {
namespace {

Picture::Comparison compare(const Plot& plot, const PlotData& data, const Plot::Published& published) {
  double ours = undefined;
  for (std::size_t i = 0; i < data.series.size(); ++i) {
    if (plot.type != Plot::Type::stacked_bars && i != data.series_index(published.series)) continue;
    for (const PlotData::Point& point : data.series[i].points) {
      if (point.x == data.position(published.x)) ours = (ours >= 0 ? ours : 0) + point.y;
    }
  }
  return {value_label(plot, published.x) + (published.series.empty() ? "" : ", " + value_label(plot, published.series)),
          ours, published.y};
}

}  // namespace

std::vector<std::string> picture_names(const std::vector<Plot>& plots, const std::string& folder) {
  std::vector<std::string> names;
  for (const Plot& plot : plots) {
    const std::string stem = folder + exact_pattern(plot.name.text);
    const bool is_diagram = plot.type == Plot::Type::platform;
    names.insert(names.end(), {stem + ".svg", stem + ".pdf", stem + (is_diagram ? ".dot" : ".gp")});
    names.push_back(stem + (is_diagram ? "-fabric-[0-9]*" : ".dat"));
  }
  return names;
}

void Pictures::add(const Plot& plot, const fs::path& table) {
  const PlotData data = read_plot_data(plot, table);
  fs::create_directories(folder_);
  write_gnuplot(plot, data, folder_);
  if (!data.remark.empty()) fmt::print(stderr, "warning: plot {}: {}\n", plot.name.text, data.remark);
  commands_.push_back({"gnuplot", "--default-settings", plot.name.text + ".gp"});
  Picture& picture = pictures_.emplace_back(Picture{folder_ / (plot.name.text + ".svg"), plot.title, plot.note, {}});
  for (const Plot::Published& published : plot.published) picture.comparisons.push_back(compare(plot, data, published));
}

void Pictures::add(const Plot& plot, const std::vector<Diagram>& diagrams) {
  fs::create_directories(folder_);
  for (const Diagram& diagram : diagrams) {
    const std::string name = plot.name.text + diagram.suffix;
    write_file(folder_ / (name + ".dot"), diagram.source);
    commands_.push_back({"dot", "-Tsvg", "-o", name + ".svg", "-Tpdf", "-o", name + ".pdf", name + ".dot"});
    pictures_.push_back({folder_ / (name + ".svg"), plot.title, &diagram == &diagrams.back() ? plot.note : "", {}});
  }
}

std::vector<Picture> Pictures::draw() {
  std::set<std::string> missing;
  std::deque<std::pair<Process, std::string>> running;
  const auto finish_one = [&] {
    auto& [process, source] = running.front();
    if (const auto failure = process.finish(Process::Clock::time_point::max()))
      fmt::print(stderr, "warning: drawing {} {}: {}\n", source, *failure, trim(process.output()));
    running.pop_front();
  };
  for (const std::vector<std::string>& command : commands_) {
    if (!is_installed(command[0])) {
      missing.insert(command[0] == "dot" ? "graphviz" : "gnuplot-nox");
      continue;
    }
    if (running.size() >= std::max(1U, std::thread::hardware_concurrency())) finish_one();
    running.emplace_back(std::piecewise_construct, std::forward_as_tuple(command, folder_, true),
                         std::forward_as_tuple(command.back()));
  }
  while (!running.empty()) finish_one();
  if (!missing.empty())
    fmt::print(stderr,
               "warning: the numbers and scripts are written, but to draw pictures run: sudo apt-get install {}\n",
               fmt::join(missing, " "));
  return std::move(pictures_);
}

}  // namespace kumosim
