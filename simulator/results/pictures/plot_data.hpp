#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"
#include "results/output_settings.hpp"

namespace kumosim {

/// The rows of a table that a plot shows, sorted into series.
struct PlotData {
  struct Point {
    double x = 0;  ///< a number, or the index of a category
    double y = 0;
    double extra = 0;  ///< the half-width of an interval; in a Gantt chart, the end
  };
  struct Series {
    std::string key;
    std::string label;
    std::vector<Point> points;
  };

  std::vector<Series> series;
  std::vector<std::string> x_categories;  ///< empty if x is a number
  std::vector<std::string> y_categories;
  std::string x_label;
  std::string y_label;
  bool has_intervals = false;
  std::size_t rows = 0;  ///< of the table, that the plot is of
  std::string remark;    ///< if they are not all drawn

  /// Where a value of the x column stands.
  [[nodiscard]] double position(const std::string& x) const;
  [[nodiscard]] std::size_t series_index(const std::string& key) const;
};

/// The lowest and highest coordinates of a plot's points.
struct Extent {
  double left = infinity;
  double right = -infinity;
  double least = infinity;
  double most = -infinity;
};
Extent extent_of(const PlotData& data);

/// Throws InputError for unknown tables and columns.
PlotData read_plot_data(const Plot& plot, const fs::path& table);
/// Throws InputError if the plot names a column that is not among these.
void check_plot_columns(const Plot& plot, const std::vector<std::string>& columns);
/// The plot's own word for a column or value, or else a readable one: "Mean response time (s)".
std::string column_label(const Plot& plot, const std::string& column);
std::string value_label(const Plot& plot, const std::string& value);

}  // namespace kumosim
