#include "results/pictures/thinning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kumosim {
namespace {

using Points = std::vector<PlotData::Point>;

Points extremes_of_strips(Points all, double strip) {
  std::ranges::stable_sort(all, {}, &PlotData::Point::x);
  Points kept;
  for (auto first = all.begin(); first != all.end();) {
    const auto end =
        std::find_if(first, all.end(), [&](const PlotData::Point& point) { return point.x > first->x + strip; });
    const auto [lowest, highest] = std::ranges::minmax_element(first, end, {}, &PlotData::Point::y);
    for (auto point = first; point != end; ++point) {
      if (point == lowest || point == highest || point == all.begin() || point + 1 == all.end()) kept.push_back(*point);
    }
    first = end;
  }
  return kept;
}

Points joined_bars(Points all, double strip) {
  std::ranges::sort(all, {}, [](const PlotData::Point& bar) { return std::pair(bar.y, bar.x); });
  Points kept;
  for (const PlotData::Point& bar : all) {
    if (!kept.empty() && kept.back().y == bar.y && bar.x <= kept.back().extra + strip) {
      kept.back().extra = std::max(kept.back().extra, bar.extra);
    } else {
      kept.push_back(bar);
    }
  }
  return kept;
}

}  // namespace

void thin(Plot::Type type, PlotData& data) {
  constexpr double strips = 4000;
  const Extent extent = extent_of(data);
  const double strip = (extent.right - extent.left) / strips;
  const bool has_bars = type == Plot::Type::gantt;
  for (PlotData::Series& series : data.series)
    series.points = (has_bars ? joined_bars : extremes_of_strips)(std::move(series.points), strip);
  data.remark = fmt::format(
      "{} rows, thinned: {}", data.rows,
      has_bars ? "bars that nearly touch are joined" : "each narrow strip keeps its lowest and highest point");
}

}  // namespace kumosim
