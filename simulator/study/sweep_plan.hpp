#pragma once

#include <map>

#include "input/scenario_file.hpp"
#include "input/sweep_file.hpp"

namespace kumosim {

/// One run of a sweep.
struct SweepRun {
  std::size_t point = 0;
  std::uint64_t seed = 0;
};

/// The points of a sweep. The last axis changes fastest.
class SweepPlan {
public:
  /// Throws InputError for a sweep that is too large, or whose baseline or plots name what it does not have.
  SweepPlan(SweepSpec spec, bool allow_commands);

  [[nodiscard]] const SweepSpec& spec() const { return spec_; }
  [[nodiscard]] std::size_t points() const { return points_; }
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::vector<std::string> labels(std::size_t point) const;
  [[nodiscard]] std::string describe(const SweepRun& run) const;
  /// The point that this one is compared with; itself if it is a baseline or there is none.
  [[nodiscard]] std::size_t baseline_of(std::size_t point) const;
  [[nodiscard]] std::uint64_t first_seed() const { return first_seed_; }

  [[nodiscard]] LoadedScenario load(const SweepRun& run) const;
  /// Loads a point, and returns a fingerprint of all that its results depend on: the program, the resolved scenario
  /// and its files. Throws InputError for a point that is not valid.
  const std::string& identity(std::size_t point);

private:
  [[nodiscard]] std::vector<std::size_t> levels(std::size_t point) const;
  [[nodiscard]] DocumentPtr document(std::size_t point) const;
  void find_baseline();
  void check_columns() const;
  const std::string& file_identity(const fs::path& path);

  SweepSpec spec_;
  bool allow_commands_;
  std::size_t points_ = 1;
  std::uint64_t first_seed_ = 1;
  std::vector<std::string> columns_;
  std::map<std::size_t, std::size_t> baseline_levels_;
  std::map<fs::path, DocumentPtr> scenarios_;
  std::map<fs::path, std::string> file_identities_;
  std::vector<std::string> identities_;
};

}  // namespace kumosim
