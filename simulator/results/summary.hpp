#pragma once

#include <string>
#include <vector>

#include "results/recorder.hpp"

namespace kumosim {

/// Named numbers, in order. A value may be `undefined`.
class Summary {
public:
  using Entry = std::pair<std::string, double>;

  void add(std::string key, double value) { entries_.emplace_back(std::move(key), value); }
  void add(std::string key, std::size_t value) { add(std::move(key), static_cast<double>(value)); }
  /// Throws std::out_of_range for an unknown key.
  [[nodiscard]] double operator[](std::string_view key) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::string json() const;

private:
  std::vector<Entry> entries_;
};

/// A run that has ended.
struct Finished {
  const Scenario& scenario;
  const Outcome& outcome;
  const Recorder& recorded;

  [[nodiscard]] const Platform& platform() const { return scenario.platform; }
  /// The time that statistics cover.
  [[nodiscard]] double span() const { return std::max(0.0, outcome.window_end - scenario.settings.warm_up); }
  [[nodiscard]] bool was_placed(std::size_t request) const { return outcome.requests[request].placed_at != infinity; }
  [[nodiscard]] bool counts(std::size_t request) const {
    return scenario.settings.counts(scenario.workload.requests[request]);
  }
  /// Where most of its work last ran. It is not valid if it was never placed.
  [[nodiscard]] SiteId site(std::size_t request) const;
  /// The application that was asked for.
  [[nodiscard]] const Application& application(std::size_t request) const {
    return scenario.workload.application_of(scenario.workload.requests[request]);
  }
  /// The best value that its objective could have on an empty platform, over what it got; 0 if it was rejected.
  [[nodiscard]] double satisfaction(std::size_t request, const Metrics& got) const;
  [[nodiscard]] bool is_against_objective(const MoveRecord& move) const;
};

/// The paper's score of a move: 2 if it changes nothing.
double score_of(const MoveRecord& move);

/// The same measures for all requests, for each application, tier and user. A user's leave out invocations and
/// percentiles.
struct Group {
  std::string_view by;
  std::string name;
  Summary summary;
};
std::vector<Group> summarise_groups(const Finished& run);

/// Everything in summary.json but the bound from hindsight. The keys are the same for every run.
Summary summarise(const Finished& run, const std::vector<Group>& groups);

}  // namespace kumosim
