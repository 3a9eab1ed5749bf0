#include "analysis/rejection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"

namespace kumosim {
namespace {

constexpr std::array<std::string_view, 7> obstacle_names{
    "no_device", "no_route", "response_time_limit", "price_limit", "device_full", "link_full", "slots_full"};

std::string kinds_of(const Application& application) {
  std::set<std::string_view> kinds;
  for (const Task& task : application.graph.tasks) {
    for (const Variant& variant : task.variants) kinds.insert(variant.device.text);
  }
  return fmt::format("{}", fmt::join(kinds, " or "));
}

std::string missing_device(const Application& application) {
  for (const Task& task : application.graph.tasks) {
    const auto runs = [](const Variant& variant) { return std::ranges::any_of(variant.demands, &Demand::runs); };
    if (task.parts == 0 || std::ranges::any_of(task.variants, runs)) continue;
    const std::string needs = describe(task.variants[0].needs);
    return fmt::format("task {} needs a {}{} and the platform has none", task.name.text, task.variants[0].device.text,
                       needs.empty() ? "" : " with " + needs);
  }
  return fmt::format("no site in reach has a suitable {}", kinds_of(application));
}

std::string describe(const Obstacle& obstacle, const Planner& planner, const Request& request, bool is_empty) {
  const Application& application = planner.workload().application_of(request);
  switch (obstacle.kind) {
    case Obstacle::Kind::response_time_limit:
      return fmt::format("response time {} s is over the limit of {} s", format_number(obstacle.value),
                         format_number(request.max_response_time));
    case Obstacle::Kind::price_limit:
      return fmt::format("price {} is over the limit of {}", format_number(obstacle.value),
                         format_number(request.max_price));
    case Obstacle::Kind::device_full:
      if (is_empty)
        return fmt::format("its {} tasks do not fit the {} devices even when all are free",
                           application.instance_count(), kinds_of(application));
      return fmt::format("no {} {}has room", kinds_of(application),
                         std::ranges::all_of(planner.platform().devices_in(obstacle.site),
                                             [&](DeviceId id) { return planner.health().up(id); })
                             ? ""
                             : "is up and ");
    case Obstacle::Kind::link_full:
      return fmt::format("link {} has too little bandwidth{}",
                         name_of(planner.platform(), Platform::link_of(obstacle.channel)), is_empty ? "" : " left");
    case Obstacle::Kind::slots_full:
      return is_empty ? "its circuits need more slots than the fabric has"
                      : "the fabric has no free slots for its circuits";
    default:
      return "no route leads there";
  }
}

}  // namespace

Rejection explain_rejection(const Planner& planner, const Request& request, const Ledger& ledger) {
  Rejection rejection;
  constexpr std::size_t most_listed = 6;
  std::vector<Obstacle> obstacles;
  if (!planner.candidates(request, ledger, &obstacles).empty()) {
    rejection.cause = "policy";
    rejection.reason = "the policy declined it";
  } else if (obstacles.empty()) {
    rejection.cause = obstacle_names[0];
    rejection.reason = missing_device(planner.workload().application_of(request));
  } else {
    rejection.cause =
        obstacle_names.at(static_cast<std::size_t>(std::ranges::max_element(obstacles, {}, &Obstacle::kind)->kind));
    const auto is_full = [&](const Obstacle& obstacle) {
      return obstacle.kind == Obstacle::Kind::device_full &&
             std::ranges::any_of(planner.platform().devices_in(obstacle.site),
                                 [&](DeviceId id) { return planner.health().up(id); });
    };
    if (rejection.cause == "device_full" && std::ranges::none_of(obstacles, is_full)) rejection.cause = "site_down";
    obstacles.erase(std::unique(obstacles.begin(), obstacles.end(),
                                [](auto& a, auto& b) { return a.site == b.site && a.kind == b.kind; }),
                    obstacles.end());
    for (std::size_t i = 0; i < std::min(obstacles.size(), most_listed); ++i) {
      rejection.reason += (i > 0 ? "; " : "") + name_of(planner.platform(), obstacles[i].site) + ": " +
                          describe(obstacles[i], planner, request, &ledger == &planner.empty_ledger());
    }
    if (obstacles.size() > most_listed)
      rejection.reason += fmt::format("; and {} more", obstacles.size() - most_listed);
  }
  return rejection;
}

}  // namespace kumosim
