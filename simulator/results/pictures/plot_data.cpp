#include "results/pictures/plot_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "results/pictures/thinning.hpp"

namespace kumosim {
namespace {

using Type = Plot::Type;
using Row = std::vector<std::string>;

std::optional<double> number_in(std::string_view cell) {
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return error == std::errc{} && end == cell.data() + cell.size() && std::isfinite(value) ? std::optional(value)
                                                                                          : std::nullopt;
}

std::size_t index_in(std::vector<std::string>& known, const std::string& value) {
  const auto index = static_cast<std::size_t>(std::ranges::find(known, value) - known.begin());
  if (index == known.size()) known.push_back(value);
  return index;
}

/// Fills in the columns that a type of plot usually shows.
Plot with_usual_columns(Plot plot) {
  const auto otherwise = [&](Name& name, const char* usual) {
    name = name.empty() ? Name{usual, plot.name.where} : name;
  };
  if (plot.type == Type::time_series) otherwise(plot.x, "time_s");
  if (plot.type == Type::cdf) otherwise(plot.x, "response_time_s");
  if (plot.type == Type::cdf && plot.table_or("") == "response_times") {
    plot.y = {{"quantile", plot.name.where}};
    otherwise(plot.by, "application");
  }
  if (plot.type == Type::gantt) {
    otherwise(plot.x, "start_s");
    otherwise(plot.by, "task");
    if (plot.y.empty()) plot.y = {{"device", plot.name.where}};
  }
  return plot;
}

class Collector {
public:
  Collector(const Plot& plot, fs::path table) : plot_(with_usual_columns(plot)), table_(std::move(table)) {
    if (!fs::exists(table_))
      throw InputError(plot.name.where, "there is no table " + in_quotes(table_.filename().string()) + " to plot");
    CsvReader reader(table_, ',');
    if (const CsvRow* header = reader.next()) {
      for (const std::string& name : header->cells) columns_.emplace_back(unguarded(name));
    }
    check_plot_columns(plot_, columns_);
  }

  PlotData collect() {
    categorical_ = plot_.type == Type::bars || plot_.type == Type::stacked_bars || plot_.type == Type::grid;
    for_each_row([&](const Row& row) {
      ++data_.rows;
      categorical_ |= !cell(row, plot_.x.text).empty() && !number_in(cell(row, plot_.x.text));
    });
    if (categorical_ && data_.rows > most_rows_drawn) {
      data_.remark = fmt::format("{} rows are too many to draw one by one; choose some with where", data_.rows);
      return std::move(data_);
    }
    add_rows();
    if (plot_.y.empty()) rank();
    if (plot_.type == Type::gantt) sort_tracks();
    if (plot_.type != Type::cdf && data_.rows > most_rows_drawn) thin(plot_.type, data_);
    data_.x_label = !plot_.x_label.empty() ? plot_.x_label
                                           : column_label(plot_, plot_.type == Type::gantt ? "time_s" : plot_.x.text);
    data_.y_label = !plot_.y_label.empty()      ? plot_.y_label
                    : plot_.type == Type::cdf   ? "Share at or below"
                    : plot_.type == Type::gantt ? ""
                                                : column_label(plot_, plot_.y[0].text);
    if ((plot_.type == Type::time_series || plot_.type == Type::gantt) && data_.x_label == "Time (s)" &&
        plot_.published.empty())
      choose_time_unit();
    return std::move(data_);
  }

private:
  [[nodiscard]] const std::string& cell(const Row& row, const std::string& column) const {
    static const std::string nothing;
    const auto index = static_cast<std::size_t>(std::ranges::find(columns_, column) - columns_.begin());
    return index < row.size() ? row[index] : nothing;
  }

  template <class Visit>
  void for_each_row(Visit visit) const {
    CsvReader reader(table_, ',');
    reader.next();
    Row row;
    const auto has_value = [&](const auto& wanted) { return cell(row, wanted.first) == wanted.second; };
    while (const CsvRow* read = reader.next()) {
      row.resize(read->cells.size());
      for (std::size_t i = 0; i < row.size(); ++i) row[i] = unguarded(read->cells[i]);
      if (std::ranges::all_of(plot_.where, has_value)) visit(row);
    }
  }

  void add_rows() {
    const auto add_row = [&](const Row& row) {
      if (plot_.y.empty()) add(row, "");
      for (const Name& y : plot_.y) add(row, y.text);
    };
    if (plot_.type != Type::grid) return for_each_row(add_row);
    std::vector<Row> rows;
    for_each_row([&](const Row& row) { rows.push_back(row); });
    std::ranges::stable_sort(
        rows, {}, [&](const Row& row) { return std::pair(cell(row, plot_.x.text).size(), cell(row, plot_.x.text)); });
    std::ranges::for_each(rows, add_row);
  }

  PlotData::Series& series_for(const Row& row, const std::string& y) {
    std::string key = cell(row, plot_.by.text);
    std::string label = value_label(plot_, key);
    if (plot_.by.empty() || plot_.y.size() > 1) {
      label += (key.empty() ? "" : ": ") + column_label(plot_, y);
      key += (key.empty() ? "" : ": ") + y;
    }
    const std::size_t index = index_in(keys_, key);
    if (index == data_.series.size()) data_.series.push_back({key, label, {}});
    return data_.series[index];
  }

  void add(const Row& row, const std::string& y) {
    const std::string& x = cell(row, plot_.x.text);
    std::optional<double> height = y.empty() ? 0 : number_in(cell(row, y));
    double extra = number_in(cell(row, y + "_ci95")).value_or(0) * plot_.y_scale;
    if (plot_.type == Type::gantt) {
      const std::string& track = cell(row, "track");
      height = index_in(data_.y_categories,
                        value_label(plot_, cell(row, y)) + (track.empty() || track == "0" ? "" : " +" + track));
      extra = number_in(cell(row, "end_s")).value_or(number_in(x).value_or(0));
    } else if (height) {
      *height *= plot_.y_scale;
      data_.has_intervals |= extra > 0;
    }
    if (!height || x.empty()) return;
    series_for(row, y).points.push_back(
        {categorical_ ? static_cast<double>(index_in(data_.x_categories, x)) : number_in(x).value_or(0), *height,
         extra});
  }

  /// Turns values into their cumulative shares, thinned to what a picture can show.
  void rank() {
    for (PlotData::Series& series : data_.series) {
      std::vector<PlotData::Point> all = std::move(series.points);
      std::ranges::sort(all, {}, &PlotData::Point::x);
      series.points.assign(1, all[0]);
      for (std::size_t i = (all.size() - 1) % (all.size() / 1000 + 1); i < all.size(); i += all.size() / 1000 + 1) {
        series.points.push_back({all[i].x, static_cast<double>(i + 1) / static_cast<double>(all.size()), 0});
      }
    }
  }

  void choose_time_unit() {
    double last = 0;
    for (const PlotData::Series& series : data_.series) last = std::max(last, series.points.back().x);
    const auto [seconds, name] = last > 4 * 86'400 ? std::pair(86'400.0, "days")
                                 : last > 3 * 3600 ? std::pair(3600.0, "h")
                                 : last < 0.5      ? std::pair(1e-3, "ms")
                                                   : std::pair(1.0, "s");
    data_.x_label = "Time (" + std::string(name) + ")";
    for (PlotData::Series& series : data_.series) {
      for (PlotData::Point& point : series.points) point = {point.x / seconds, point.y, point.extra / seconds};
    }
  }

  void sort_tracks() {
    const std::vector<std::string> seen = data_.y_categories;
    std::ranges::sort(data_.y_categories);
    for (PlotData::Series& series : data_.series) {
      for (PlotData::Point& point : series.points)
        point.y = static_cast<double>(index_in(data_.y_categories, seen[static_cast<std::size_t>(point.y)]));
    }
  }

  Plot plot_;
  fs::path table_;
  Row columns_;
  std::vector<std::string> keys_;
  bool categorical_ = false;
  PlotData data_;
};

}  // namespace

double PlotData::position(const std::string& x) const {
  return x_categories.empty() ? number_in(x).value_or(0)
                              : static_cast<double>(std::ranges::find(x_categories, x) - x_categories.begin());
}

std::size_t PlotData::series_index(const std::string& key) const {
  return key.empty() ? 0 : static_cast<std::size_t>(std::ranges::find(series, key, &Series::key) - series.begin());
}

void check_plot_columns(const Plot& plot, const std::vector<std::string>& columns) {
  std::vector<Name> named = plot.y;
  named.insert(named.end(), {plot.x, plot.by});
  for (const auto& [column, value] : plot.where) named.push_back({column, plot.name.where});
  for (const Name& name : named) {
    if (!name.empty() && std::ranges::count(columns, name.text) == 0)
      throw InputError(name.where, unknown_name("column", name.text, columns));
  }
}

PlotData read_plot_data(const Plot& plot, const fs::path& table) { return Collector(plot, table).collect(); }

std::string value_label(const Plot& plot, const std::string& value) {
  const auto own = plot.labels.find(value);
  return own == plot.labels.end() ? value : own->second;
}

std::string column_label(const Plot& plot, const std::string& column) {
  if (plot.labels.contains(column)) return plot.labels.at(column);
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> units{{{"_per_month", " (per month)"},
                                                                                {"_per_s", " (per second)"},
                                                                                {"_mbps", " (Mbit/s)"},
                                                                                {"_s", " (s)"},
                                                                                {"_j", " (J)"},
                                                                                {"_w", " (W)"},
                                                                                {"_g", " (g)"}}};
  std::string label = column.substr(column.rfind('.') + 1);
  const auto* unit = std::ranges::find_if(units, [&](const auto& known) { return label.ends_with(known.first); });
  if (unit != units.end()) label.replace(label.size() - unit->first.size(), std::string::npos, unit->second);
  if (!label.empty() && label[0] >= 'a' && label[0] <= 'z' && !(label.size() > 1 && label[1] >= '0' && label[1] <= '9'))
    label[0] = static_cast<char>(label[0] - 'a' + 'A');
  return replace_all(label, "_", " ");
}

Extent extent_of(const PlotData& data) {
  Extent extent;
  for (const PlotData::Series& series : data.series) {
    for (const PlotData::Point& point : series.points) {
      extent.left = std::min(extent.left, point.x);
      extent.right = std::max(extent.right, point.x);
      extent.least = std::min(extent.least, point.y);
      extent.most = std::max(extent.most, point.y);
    }
  }
  return extent;
}

}  // namespace kumosim
