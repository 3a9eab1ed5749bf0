#pragma once

#include "results/pictures/plot_data.hpp"

namespace kumosim {

/// Writes NAME.dat, and NAME.gp, which draws NAME.svg and NAME.pdf when gnuplot runs it in that folder.
void write_gnuplot(const Plot& plot, const PlotData& data, const fs::path& folder);

}  // namespace kumosim
