#include "results/headlines.hpp"

#include <fmt/format.h>

#include <cmath>

namespace kumosim {
namespace {

std::string counts(const std::map<std::string_view, double>& by_name) {
  constexpr std::size_t most_listed = 6;
  std::vector<std::string> parts;
  for (const auto& [name, count] : by_name) {
    if (count > 0) parts.push_back(parts.size() < most_listed ? fmt::format("{:.0f} {}", count, name) : "...");
  }
  parts.resize(std::min(parts.size(), most_listed + 1));
  return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> headlines(const Finished& run, const Summary& s) {
  std::vector<std::pair<std::string, std::string>> lines;
  const auto time = [&](const char* key) { return format_quantity(s[key], Unit::time); };
  const auto share = [&](const char* key) { return format_quantity(s[key], Unit::fraction); };
  const std::string& code = run.platform().spec->currency;
  const std::string currency = code.empty() ? "" : " " + code;
  std::map<std::string_view, double> tiers;
  std::map<std::string_view, double> causes;
  for (const Deployment& deployment : run.outcome.deployments) {
    const RequestId id = deployment.request.id;
    if (!run.counts(id)) continue;
    if (run.was_placed(id)) ++tiers[run.platform().tier_of(run.site(id)).name.text];
    if (deployment.status == Status::rejected) ++causes[run.outcome.requests[id].rejection().cause];
  }
  lines.emplace_back("requests", fmt::format("{:.0f}: {:.0f} placed{}, {:.0f} rejected{}", s["requests"], s["placed"],
                                             counts(tiers), s["rejected"], counts(causes)));
  if (s["rejected"] > 0 && s["placed"] == 0) lines.emplace_back("why", run.outcome.requests.back().rejection().reason);
  if (std::isfinite(s["hindsight_max_placed"]))
    lines.emplace_back("hindsight", fmt::format("no policy could place more than {:.0f}", s["hindsight_max_placed"]));
  if (s["placed"] > 0) {
    lines.emplace_back(
        "as placed",
        fmt::format("mean {}{} and {:.6g}{} a month; satisfaction {:.3f}", time("mean_initial_response_time_s"),
                    s["estimated_predictions"] > 0 ? " (an estimate)" : "", s["mean_initial_price_per_month"], currency,
                    s["mean_initial_satisfaction"]));
  }
  if (s["overloaded_placements"] > 0) {
    lines.emplace_back("overload", fmt::format("{:.0f} placed on a device or link that cannot carry its load; their "
                                               "predictions leave out the wait there",
                                               s["overloaded_placements"]));
  }
  if (s["unproven_placements"] > 0) {
    lines.emplace_back("search", fmt::format("cut short for {:.0f} requests, which may have better placements",
                                             s["unproven_placements"]));
  }
  if (s["rounds"] > 0) {
    lines.emplace_back(
        "rounds", fmt::format("{:.0f}, {}", s["rounds"],
                              s["unproven_rounds"] == 0
                                  ? "proven optimal"
                                  : fmt::format("{:.0f} not proven optimal (see rounds.csv)", s["unproven_rounds"])));
  }
  if (s["moved"] > 0) {
    // Neither mean need exist: a move from a price of 0 has no score, and the request may not belong to the window.
    const auto if_known = [&](const char* key, const char* label, int digits) {
      return std::isfinite(s[key]) ? fmt::format("{} {:.{}f}", label, s[key], digits) : "";
    };
    lines.emplace_back("moves",
                       fmt::format("{:.0f}{}, {:.0f} against the user's own objective{}", s["moved"],
                                   if_known("mean_moved_score", ", mean score", 4), s["moves_against_objective"],
                                   if_known("mean_satisfaction", "; satisfaction now", 3)));
  }
  if (s["migrations"] > 0)
    lines.emplace_back(
        "migrations", fmt::format("{:.0f}, with {} of downtime in all", s["migrations"], time("migration_downtime_s")));
  if (s["max_wait_s"] > 0)
    lines.emplace_back("waiting", fmt::format("mean {}, longest {}", time("mean_wait_s"), time("max_wait_s")));
  if (!run.outcome.interruptions.empty()) {
    std::map<std::string_view, double> stops;
    for (const InterruptionRecord& stop : run.outcome.interruptions)
      stops[InterruptionRecord::cause_names.at(static_cast<std::size_t>(stop.cause))] += stop.in_window ? 1 : 0;
    const auto all = std::ranges::count_if(run.outcome.interruptions, &InterruptionRecord::in_window);
    lines.emplace_back("interrupted", fmt::format("{} times{}; {:.0f} queued again, {} of work lost", all,
                                                  counts(stops), s["requeued"], time("lost_work_s")));
  }
  if (s["invocations"] > 0) {
    std::map<std::string_view, double> failures;
    for (std::size_t i = 1; i <= failure_causes; ++i)
      failures[failure_names[i]] = s["failed_" + std::string(failure_names[i])];
    const double unfinished = s["unfinished_invocations"];
    lines.emplace_back("invocations", fmt::format("{:.0f}: {:.0f} failed{}{}, {:.0f} over their limit",
                                                  s["invocations"], s["failed_invocations"], counts(failures),
                                                  unfinished > 0 ? fmt::format(", {:.0f} unfinished", unfinished) : "",
                                                  s["limit_violations"]));
  }
  if (s["completed_invocations"] > 0) {
    lines.emplace_back("response",
                       fmt::format("mean {} (predicted {}), p50 {}, p95 {}, p99 {}", time("mean_response_time_s"),
                                   time("mean_predicted_response_time_s"), time("p50_response_time_s"),
                                   time("p95_response_time_s"), time("p99_response_time_s")));
  }
  if (s["board_use"] >= 0) {
    const std::string slots =
        s["slots"] > 0 ? fmt::format("; {:.0f} slots, {} in use", s["slots"], share("slot_use")) : "";
    lines.emplace_back("fabrics", fmt::format("{} of boards in use, fragmentation {}{}", share("board_use"),
                                              share("board_fragmentation"), slots));
  }
  if (s["gpu_allocation"] > 0)
    lines.emplace_back("GPUs", fmt::format("{} allocated on average, fragmentation {}", share("gpu_allocation"),
                                           share("gpu_fragmentation")));
  if (s["failures"] > 0 && s["availability"] >= 0) {
    lines.emplace_back("failures", fmt::format("{:.0f}; availability {:.4f}%, {:.0f} deployments lost", s["failures"],
                                               100 * s["availability"], s["lost"]));
  }
  if (s["energy_j"] > 0)
    lines.emplace_back("energy",
                       fmt::format("{:.6g} kWh, mean {:.0f} W", s["energy_j"] / joules_per_kwh, s["mean_power_w"]));
  lines.emplace_back("makespan", time("makespan_s"));
  return lines;
}

}  // namespace kumosim
