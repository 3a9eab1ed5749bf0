#pragma once

#include "results/pictures/diagram.hpp"
#include "results/pictures/plot_data.hpp"

namespace kumosim {

struct Picture {
  struct Comparison {
    std::string what;
    double ours;
    double published;
  };

  fs::path svg;  ///< does not exist if its program is missing
  std::string title;
  std::string note;
  std::vector<Comparison> comparisons;
};

/// Draws into a folder, leaving data and scripts beside the pictures.
class Pictures {
public:
  explicit Pictures(fs::path folder) : folder_(std::move(folder)) {}

  void add(const Plot& plot, const fs::path& table);
  void add(const Plot& plot, const std::vector<Diagram>& diagrams);
  /// Runs gnuplot and Graphviz. If one is missing, its sources are still there, and a message says what to install.
  std::vector<Picture> draw();

private:
  fs::path folder_;
  std::vector<Picture> pictures_;
  std::vector<std::vector<std::string>> commands_;
};

/// Shell patterns for the files of these plots, in a folder.
std::vector<std::string> picture_names(const std::vector<Plot>& plots, const std::string& folder);

}  // namespace kumosim
