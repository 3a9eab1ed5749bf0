#include "analysis/hindsight.hpp"

#include <cmath>

#include "analysis/empty_platform.hpp"
#include "policy/rearranging/rearrangement.hpp"

namespace kumosim {
namespace {

using Crowd = std::vector<const Request*>;

/// Takes out the requests that are present at the most crowded moment, and then does the same before and after it.
std::vector<Crowd> crowded_moments(Crowd requests) {
  const auto end_of = [](const Request* request) { return request->arrival + request->lifetime; };
  std::vector<Crowd> groups;
  for (std::vector<Crowd> open{std::move(requests)}; !open.empty();) {
    const Crowd part = std::move(open.back());
    open.pop_back();
    std::multiset<double> ends;
    std::pair<std::size_t, double> best{0, 0};
    double moment = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
      ends.erase(ends.begin(), ends.upper_bound(part[i]->arrival));
      ends.insert(end_of(part[i]));
      const std::pair crowd{
          ends.size(), -std::abs(static_cast<double>(2 * i) - static_cast<double>(part.size()))};  // ties split evenly
      if (crowd > best) moment = part[i]->arrival;
      best = std::max(best, crowd);
    }
    std::array<Crowd, 3> sides;
    for (const Request* request : part)
      sides[request->arrival > moment ? 2 : end_of(request) <= moment ? 0 : 1].push_back(request);
    if (part.empty()) continue;
    groups.push_back(std::move(sides[1]));
    open.insert(open.end(), {std::move(sides[0]), std::move(sides[2])});
  }
  return groups;
}

}  // namespace

std::size_t most_admissible(const Scenario& scenario) {
  const EmptyPlatform empty(scenario);
  std::size_t admitted = 0;
  Crowd competing;
  for (const Request& request : scenario.workload.requests) {
    const Application& application = scenario.workload.application_of(request);
    const bool may_escape = application.serving.fallback_id.valid() || !scenario.workload.source_moves.empty();
    if (!scenario.settings.counts(request)) continue;
    const Planner::Alone alone = empty.best(request);
    if (!may_escape && !alone.metrics && !alone.is_cut_short) continue;
    ++admitted;
    const bool stays =
        !request.until_done && request.arrival + request.lifetime > request.arrival && scenario.failures.empty();
    const bool may_be_stopped = scenario.policies.preemption != Preempt::none ||
                                scenario.workload.handling_of(request).overrun == Overrun::killed;
    if (stays && !may_escape && !may_be_stopped && !scenario.policies.queue->lets_wait()) competing.push_back(&request);
  }
  const ClusterView view = empty.view(empty.planner().empty_ledger());
  for (const Crowd& group : crowded_moments(std::move(competing))) {
    Rearrangement problem(view, {.weights = {}, .effort = scenario.policies.round.effort});
    for (const Request* request : group) problem.add_newcomer(*request, 1);
    const Rearrangement::Result result = problem.solve();
    admitted -= static_cast<std::size_t>(std::max(0.0, std::ceil(result.bound - 1e-6)));
  }
  return admitted;
}

}  // namespace kumosim
