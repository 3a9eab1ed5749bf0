#include "study/oddities.hpp"

#include <fmt/format.h>

#include "analysis/empty_platform.hpp"
#include "analysis/rejection.hpp"
#include "core/text.hpp"

namespace kumosim {
namespace {

void find_hopeless_requests(const Scenario& scenario, std::vector<std::string>& warnings) {
  const EmptyPlatform empty(scenario);
  std::map<ApplicationId, std::pair<std::size_t, const Request*>> hopeless;
  for (const Request& request : scenario.workload.requests) {
    const Planner::Alone alone = empty.best(request);
    if (!alone.metrics && !alone.is_cut_short)
      ++hopeless.try_emplace(scenario.workload.application_of(request).family, 0, &request).first->second.first;
  }
  for (const auto& [id, found] : hopeless) {
    const Name& name = scenario.workload.applications[id].name;
    const Rejection why = explain_rejection(empty.planner(), *found.second, empty.planner().empty_ledger());
    warnings.push_back(name.where.message(
        "warning", fmt::format("{} of the requests for {} cannot run even on an empty platform; request {}: {}",
                               found.first, in_quotes(name.text), std::size_t{found.second->id}, why.reason)));
  }
}

/// The names of those that are requested, or that another falls back on.
std::set<std::string> applications_in_use(const Workload& workload) {
  std::set<std::string> names;
  for (const Request& request : workload.requests) names.insert(workload.application_of(request).name.text);
  for (const Application& application : workload.applications) names.insert(application.serving.fallback.text);
  return names;
}

void find_unknown_kinds(const Platform& platform, const Application& application, std::vector<std::string>& warnings) {
  std::set<std::string> kinds;
  for (const DeviceType* type : platform.device_types) kinds.insert(type->kind);
  for (const Task& task : application.graph.tasks) {
    for (const Variant& variant : task.variants) {
      if (!kinds.contains(variant.device.text))
        warnings.push_back(variant.device.where.message(
            "warning", unknown_name("kind of device", variant.device.text, {kinds.begin(), kinds.end()})));
    }
  }
}

void find_idle_settings(const Application& application, bool has_input, std::vector<std::string>& warnings) {
  const auto warn = [&](const Name& name, const std::string& text) {
    warnings.push_back(name.where.message("warning", text));
  };
  const char* no_input = "per_input counts for nothing, as the application has no input";
  for (const Task& task : application.graph.tasks) {
    if (task.batch.size > application.serving.workers)
      warn(task.name,
           fmt::format("a batch of {} never fills with {} workers", task.batch.size, application.serving.workers));
    if (!has_input &&
        std::ranges::any_of(task.variants, [](const Variant& variant) { return variant.time.per_input > 0; }))
      warn(task.name, no_input);
  }
  for (const Flow& flow : application.graph.flows) {
    if (!has_input && flow.size.per_input > 0) warn(flow.from, no_input);
  }
}

}  // namespace

std::vector<std::string> find_oddities(const Scenario& scenario) {
  std::vector<std::string> warnings;
  const Workload& workload = scenario.workload;
  const bool requests_have_input =
      std::ranges::any_of(workload.requests, [](const Request& request) { return request.input > 0; });
  const std::set<std::string> in_use = applications_in_use(workload);
  for (std::size_t id = 0; id < workload.declared; ++id) {
    const Application& application = workload.applications[id];
    // One workload may serve several platforms, each with the applications that suit it.
    if (in_use.contains(application.name.text)) find_unknown_kinds(scenario.platform, application, warnings);
    find_idle_settings(application,
                       requests_have_input || application.load.input.mean() > 0 ||
                           application.load.invocations.kind == InvocationPlan::Kind::trace,
                       warnings);
  }
  find_hopeless_requests(scenario, warnings);
  const auto warn = [&](const char* text) { warnings.push_back(Location{}.message("warning", text)); };
  const RoundTriggers& triggers = scenario.policies.triggers;
  if (workload.requests.empty()) warn("the workload has no requests");
  if (scenario.policies.reconfiguration->wants_rounds() && triggers.after + triggers.every > workload.requests.size() &&
      triggers.period == 0) {
    warn("there are fewer requests than after + every, so their count never starts a round");
  }
  if (!scenario.policies.reconfiguration->wants_rounds() && (triggers.every > 0 || triggers.period > 0))
    warn("rounds have a trigger, but the reconfiguration policy is none");
  const auto has_priority = [](const Handling& handling) { return handling.priority != 0; };
  if (scenario.policies.preemption != Preempt::none && std::ranges::none_of(workload.handlings, has_priority))
    warn("pre-emption is on, but no request has a priority");
  const auto leaves = [](const Request& request) { return request.lifetime != infinity || request.until_done; };
  const bool can_compete = workload.requests.size() > 1;
  if (scenario.policies.queue->lets_wait() && can_compete && std::ranges::none_of(workload.requests, leaves))
    warn("requests may wait, but none has a lifetime, so no room is ever freed");
  return warnings;
}

}  // namespace kumosim
