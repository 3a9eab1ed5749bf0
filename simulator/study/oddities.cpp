#include "study/oddities.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/empty_platform.hpp"
#include "engine/rejection.hpp"

namespace kumosim {
namespace {

void find_hopeless_requests(const Scenario& scenario, std::vector<std::string>& warnings) {
  EmptyPlatform empty(scenario);
  std::map<ApplicationId, std::pair<std::size_t, const Request*>> hopeless;
  for (const Request& request : scenario.workload.requests) {
    if (!empty.best(request))
      ++hopeless.try_emplace(scenario.workload.application_of(request).family, 0, &request).first->second.first;
  }
  for (const auto& [id, found] : hopeless) {
    const Name& name = scenario.workload.applications[id].name;
    RequestOutcome why;
    explain_rejection(empty.planner(), *found.second, empty.planner().empty_ledger(), why);
    warnings.push_back(name.where.message(
        "warning", fmt::format("{} of the requests for {} cannot run even on an empty platform; request {}: {}",
                               found.first, in_quotes(name.text), std::size_t{found.second->id}, why.reason)));
  }
}

void find_unknown_kinds(const Platform& platform, const Application& application, std::vector<std::string>& warnings) {
  std::set<std::string> kinds;
  for (const DeviceType* type : platform.device_types) kinds.insert(type->kind);
  for (const Task& task : application.tasks) {
    for (const Variant& variant : task.variants) {
      if (!kinds.contains(variant.device.text))
        warnings.push_back(variant.device.where.message(
            "warning", unknown_name("kind of device", variant.device.text, {kinds.begin(), kinds.end()})));
    }
  }
}

}  // namespace

std::vector<std::string> find_oddities(const Scenario& scenario) {
  std::vector<std::string> warnings;
  const Workload& workload = scenario.workload;
  for (std::size_t id = 0; id < workload.declared; ++id)
    find_unknown_kinds(scenario.platform, workload.applications[id], warnings);
  find_hopeless_requests(scenario, warnings);
  const auto warn = [&](const char* text) { warnings.push_back(Location{}.message("warning", text)); };
  const RoundTriggers& triggers = scenario.policies.triggers;
  if (workload.requests.empty()) warn("the workload has no requests");
  if (scenario.policies.reconfiguration->wants_rounds() && triggers.after + triggers.every > workload.requests.size() &&
      triggers.period == 0) {
    warn("there are fewer requests than after + every, so their count never starts a round");
  }
  const auto leaves = [](const Request& request) { return request.lifetime != infinity || request.until_done; };
  if (scenario.policies.queue->lets_wait() && std::ranges::none_of(workload.requests, leaves))
    warn("requests may wait, but none has a lifetime, so no room is ever freed");
  return warnings;
}

}  // namespace kumosim
