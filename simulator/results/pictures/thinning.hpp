#pragma once

#include "results/pictures/plot_data.hpp"

namespace kumosim {

constexpr std::size_t most_rows_drawn = 200'000;

/// Drops what would fall on the same dots of the picture, and says so in its remark. A line keeps the lowest and the
/// highest point of each narrow strip, and the bars of a Gantt chart are joined across gaps as narrow.
void thin(Plot::Type type, PlotData& data);

}  // namespace kumosim
