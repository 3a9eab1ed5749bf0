#pragma once

#include <map>

#include "input/scenario_file.hpp"
#include "input/sweep_file.hpp"
#include "study/snapshot.hpp"

namespace kumosim {

/// One run of a sweep.
struct SweepRun {
  std::size_t point = 0;
  std::uint64_t seed = 0;
};

DocumentPtr with_seed(const DocumentPtr& scenario, std::uint64_t seed);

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

  [[nodiscard]] bool allows_commands() const { return allow_commands_; }

  /// Loads every point, and returns the warnings. Throws InputError for one that is not valid.
  std::vector<std::string> check();
  /// Call after check(). From now on, runs read their files from the snapshot.
  void freeze(Snapshot& snapshot);

  [[nodiscard]] LoadedScenario load(const SweepRun& run) const;
  /// A scenario file for the point, which names no files but those of the snapshot.
  [[nodiscard]] std::string self_contained(std::size_t point) const;
  /// Once it is frozen, a fingerprint of what a point's results depend on: the program, the resolved scenario and the
  /// files that it names.
  [[nodiscard]] const std::string& identity(std::size_t point) const { return identities_[point]; }

private:
  [[nodiscard]] std::vector<std::size_t> levels(std::size_t point) const;
  [[nodiscard]] DocumentPtr document(std::size_t point) const;
  void find_baseline();
  void check_columns() const;
  std::vector<std::string> check(std::size_t point);

  SweepSpec spec_;
  bool allow_commands_;
  std::size_t points_ = 1;
  std::uint64_t first_seed_ = 1;
  std::vector<std::string> columns_;
  std::map<std::size_t, std::size_t> baseline_levels_;
  std::map<fs::path, DocumentPtr> scenarios_;
  std::map<std::vector<fs::path>, std::vector<std::size_t>> points_by_files_;
  std::map<fs::path, std::string> copies_;
  std::vector<std::string> identities_;
};

}  // namespace kumosim
