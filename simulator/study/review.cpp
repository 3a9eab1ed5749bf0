#include "study/review.hpp"

#include <fmt/format.h>

#include "analysis/empty_platform.hpp"
#include "core/limits.hpp"
#include "study/oddities.hpp"

namespace kumosim {
namespace {

/// How long the first request keeps the run going, if it can be placed: nothing else can be in its way.
double end_of_first_request(const Scenario& scenario) {
  const Request& first = scenario.workload.requests.front();
  const std::optional<Metrics> best = EmptyPlatform(scenario).best(first).metrics;
  if (!best) return 0;
  if (first.lifetime != infinity) return first.arrival + first.lifetime;
  const InvocationPlan& plan = scenario.workload.invocations_of(first);
  if (plan.kind == InvocationPlan::Kind::none || plan.count == 0) return 0;
  const double for_one_client =
      static_cast<double>(plan.count - 1) / static_cast<double>(std::max<std::size_t>(plan.clients, 1));
  double invoked_for =
      plan.count == unlimited ? plan.duration : std::min(plan.duration, for_one_client * plan.gap.mean());
  if (plan.kind == InvocationPlan::Kind::trace)
    invoked_for = plan.count == unlimited ? std::min(plan.duration, plan.trace_span) : 0;
  return first.arrival + plan.start + invoked_for + best->response_time;
}

double least_length(const Scenario& scenario) {
  if (scenario.settings.duration != infinity) return scenario.settings.duration;
  if (scenario.workload.requests.empty()) return 0;
  return std::max(scenario.workload.requests.back().arrival, end_of_first_request(scenario));
}

double failures_a_second(const Scenario& scenario) {
  double rate = 0;
  for (const FailurePlan& plan : scenario.failures)
    rate += static_cast<double>(plan.parts.size()) / (plan.time_between.mean() + plan.repair.mean());
  return rate;
}

Location where_is(const LoadedScenario& loaded, std::initializer_list<const char*> keys) {
  DocumentPtr value = loaded.document;
  for (const char* key : keys) value = value->find(key);
  return value->where;
}

void check_timed_events(const LoadedScenario& loaded) {
  const Scenario& scenario = loaded.scenario;
  const double sample_every = loaded.output.sample_every;
  const double period = scenario.policies.triggers.period;
  if (sample_every == 0 && period == 0 && scenario.failures.empty()) return;
  const double length = least_length(scenario);
  const auto check = [&](double count, const char* what, const char* cure, std::initializer_list<const char*> keys) {
    if (count <= static_cast<double>(limits::timed_events)) return;
    throw InputError(where_is(loaded, keys),
                     fmt::format("in {}, this makes about {:.3g} {}, more than the limit of {}; {}",
                                 format_quantity(length, Unit::time), count, what, limits::timed_events, cure));
  };
  if (sample_every > 0) check(length / sample_every, "samples", "raise sample_every", {"output", "sample_every"});
  if (period > 0) check(length / period, "timed rounds", "raise period", {"policies", "reconfiguration", "period"});
  check(length * failures_a_second(scenario), "failures", "raise mtbf", {"failures"});
}

}  // namespace

std::vector<std::string> review(const LoadedScenario& loaded) {
  check_timed_events(loaded);
  std::vector<std::string> warnings = loaded.warnings;
  std::ranges::copy(find_oddities(loaded.scenario), std::back_inserter(warnings));
  return warnings;
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "{}\n", warning);
}

}  // namespace kumosim
