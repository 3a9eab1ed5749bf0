#include "results/summary.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "model/step_times.hpp"

namespace kumosim {

double Summary::operator[](std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, &Entry::first);
  if (found == entries_.end()) throw std::out_of_range(fmt::format("the summary has no key {}", key));
  return found->second;
}

std::string Summary::json() const {
  std::string text = "{";
  for (const auto& [key, value] : entries_)
    text += fmt::format("{}\n  \"{}\": {}", text.size() > 1 ? "," : "", key,
                        std::isfinite(value) ? format_number(value) : "null");
  return text + "\n}\n";
}

double Finished::satisfaction(std::size_t request, const Metrics& got) const {
  if (!was_placed(request)) return 0;
  const Objective& objective = scenario.workload.objectives[scenario.workload.requests[request].objective];
  const RequestOutcome& own = outcome.requests[request];
  if (got.overload > 0 && !own.is_best_overloaded && objective.weights.response_time > 0) return 0;
  return std::min(1.0, ratio(own.best, objective.of(got)));
}

SiteId Finished::site(std::size_t request) const {
  if (!was_placed(request)) return {};
  const Deployment& deployment = outcome.deployments[request];
  return site_of_work(platform(), scenario.workload.application_of(deployment.request), deployment.request,
                      deployment.placement);
}

bool Finished::is_against_objective(const MoveRecord& move) const {
  const Objective& objective = scenario.workload.objectives[scenario.workload.requests[move.request].objective];
  return objective.is_worse(move.after, move.before);
}

double score_of(const MoveRecord& move) {
  return time_ratio(move.after, move.before) + ratio(move.after.price, move.before.price);
}

// Each is a file in metrics/.
using AddMetrics = void(const Finished& run, Summary& summary);
AddMetrics add_activity, add_capacity_use, add_energy;

Summary summarise(const Finished& run, const std::vector<Group>& groups) {
  Summary summary = groups.front().summary;
  for (const auto add : {add_activity, add_capacity_use, add_energy}) add(run, summary);
  return summary;
}

}  // namespace kumosim
