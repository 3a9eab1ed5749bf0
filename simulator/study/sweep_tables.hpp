#pragma once

#include "results/pictures/pictures.hpp"
#include "study/interval.hpp"
#include "study/journal.hpp"
#include "study/sweep_plan.hpp"

namespace kumosim {

/// The runs of a sweep under its first so many seeds.
struct SweepData {
  SweepPlan& plan;
  Journal& journal;
  std::size_t seeds;

  [[nodiscard]] std::string key(std::size_t point, std::size_t index) const {
    return Journal::key(plan.identity(point), plan.first_seed() + index);
  }
  /// For each key of the summary: the interval of the point's values, less those of `other` under the same seeds.
  [[nodiscard]] std::vector<Interval> intervals(std::size_t point, std::optional<std::size_t> other,
                                                std::size_t& runs) const;
};

/// Writes runs.csv, means.csv and, where they apply, differences.csv and failed_runs.csv. Returns the failures.
std::vector<std::string> write_sweep_tables(const SweepData& data, const fs::path& folder);
/// Draws the plots from those tables, and writes report.html if that is asked for.
std::vector<Picture> illustrate_sweep(const SweepData& data, const std::vector<std::string>& failures,
                                      const fs::path& folder);
/// The few keys of the summary that are worth showing first: those that are plotted, or else the usual ones.
std::vector<std::string> leading_metrics(const SweepSpec& spec);

/// Shell patterns for all the tables and pictures that a sweep may write.
std::vector<std::string> sweep_result_names(const SweepPlan& plan);

}  // namespace kumosim
