#include "analysis/rejection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"

namespace kumosim {
namespace {

constexpr std::array<std::string_view, 8> obstacle_names{"no_device",   "no_route",   "response_time_limit",
                                                         "price_limit", "overloaded", "device_full",
                                                         "link_full",   "slots_full"};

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

/// What the task needs of which no working device at the site has enough left; all its needs if each lacks another.
std::string scarce_needs(const Variant& variant, SiteId site, const Planner& planner, const Ledger& ledger) {
  const Platform& platform = planner.platform();
  Resources scarce = variant.needs;
  for (const PoolId pool : platform.sites[site].pools) {
    const std::span<const DeviceId> devices = platform.devices_in(pool);
    if (!variant.demands[platform.devices[devices[0]].type].runs) continue;
    for (std::size_t d = 0; d < dimension_count; ++d) {
      const auto has_enough = [&](DeviceId id) { return scarce[d] <= ledger.free(id)[d] && planner.health().up(id); };
      if (scarce[d] > 0 && std::ranges::any_of(devices, has_enough)) scarce[d] = 0;
    }
  }
  const std::string needs = describe(scarce == Resources{} ? variant.needs : scarce);
  return needs.empty() ? "a whole device" : needs;
}

std::string describe_full(const Obstacle& obstacle, const Planner& planner, const Application& application,
                          const Ledger& ledger) {
  const auto is_up = [&](DeviceId id) { return planner.health().up(id); };
  const bool is_all_up =
      planner.health().all_up() || std::ranges::all_of(planner.platform().devices_in(obstacle.site), is_up);
  const char* state = is_all_up ? "" : "is up and ";
  if (!obstacle.task.valid()) return fmt::format("no {} {}has room", kinds_of(application), state);
  const Task& task = application.graph.tasks[obstacle.task];
  const Variant& variant = task.variants[obstacle.variant];
  std::string text = fmt::format("no {} {}has room for {}", variant.device.text, state,
                                 scarce_needs(variant, obstacle.site, planner, ledger));
  if (application.instance_count() > 1) text += " of task " + task.name.text;
  if (application.graph.shares_nodes(task)) text += " and the tasks that share its node";
  return text;
}

std::string describe(const Obstacle& obstacle, const Planner& planner, const Request& request, const Ledger& ledger) {
  const bool is_empty = &ledger == &planner.empty_ledger();
  const Application& application = planner.workload().application_of(request);
  switch (obstacle.kind) {
    case Obstacle::Kind::response_time_limit:
      return fmt::format("response time {} s is over the limit of {} s", format_number(obstacle.value),
                         format_number(request.max_response_time));
    case Obstacle::Kind::price_limit:
      return fmt::format("price {} is over the limit of {}", format_number(obstacle.value),
                         format_number(request.max_price));
    case Obstacle::Kind::overloaded:
      return fmt::format("a shared device or link would be at {} of its capacity",
                         format_quantity(obstacle.value, Unit::fraction));
    case Obstacle::Kind::device_full:
      if (is_empty)
        return fmt::format("its {} tasks do not fit the {} devices even when all are free",
                           application.instance_count(), kinds_of(application));
      return describe_full(obstacle, planner, application, ledger);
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
  Planner::Hindrances hindrances = planner.hindrances(request, ledger);
  std::vector<Obstacle>& obstacles = hindrances.obstacles;
  if (hindrances.fits) {
    rejection = declined();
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
    obstacles.erase(
        std::unique(obstacles.begin(), obstacles.end(),
                    [](auto& a, auto& b) { return a.site == b.site && a.kind == b.kind && a.variant == b.variant; }),
        obstacles.end());
    for (std::size_t i = 0; i < std::min(obstacles.size(), most_listed); ++i) {
      rejection.reason += (i > 0 ? "; " : "") + name_of(planner.platform(), obstacles[i].site) + ": " +
                          describe(obstacles[i], planner, request, ledger);
    }
    if (obstacles.size() > most_listed)
      rejection.reason += fmt::format("; and {} more", obstacles.size() - most_listed);
    const Application& application = planner.workload().application_of(request);
    rejection.is_cut_short = hindrances.is_cut_short;
    if (hindrances.is_cut_short) {
      rejection.reason += "; the search among its other choices was cut short";
    } else if (application.instance_count() > 1 && !application.serving.one_site) {
      const bool has_limits = request.max_price != infinity || request.max_response_time != infinity;
      rejection.reason +=
          has_limits ? "; nor does any other choice fit within its limits" : "; nor does any other choice fit";
    }
  }
  return rejection;
}

}  // namespace kumosim
