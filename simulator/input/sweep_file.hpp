#pragma once

#include <optional>

#include "input/yaml/composition.hpp"
#include "results/output_settings.hpp"

namespace kumosim {

/// What to run: every combination of one level from each axis, under each seed.
struct SweepSpec {
  struct Level {
    std::vector<std::string> labels;
    std::vector<Override> changes;
    fs::path scenario;  ///< in place of the sweep's
  };
  struct Axis {
    std::vector<std::string> columns;
    std::vector<Level> levels;
  };
  /// Seeds are added until this metric's interval is narrow enough at every point.
  struct Precision {
    Name metric;
    std::string within;
    std::size_t max_seeds = 1000;
  };

  fs::path scenario;
  std::vector<Override> fixed;
  std::vector<Axis> axes;
  std::size_t seeds = 1;
  std::optional<std::size_t> first_seed;  ///< else the scenario's
  std::vector<Override> baseline;
  Precision precision;
  double timeout = infinity;
  OutputSettings output;

  /// Adds an axis from "KEY=A,B,C" or "KEY=FROM..TO[..STEP]", in place of any that varies the same key.
  void vary(const std::string& assignment);
  /// Adds one axis on which these lists advance together.
  void vary_together(const std::vector<std::string>& assignments);
};

SweepSpec load_sweep(const Document& document);
void declare_sweep(Value& value, SweepSpec& sweep);

}  // namespace kumosim
