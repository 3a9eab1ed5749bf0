#include "results/tables/run_tables.hpp"

#include <fmt/format.h>

namespace kumosim {
namespace {

std::string name_or_nothing(const Platform& platform, SiteId site) {
  return site.valid() ? name_of(platform, site) : "";
}

bool has_mappings(const Scenario& scenario) {
  const auto has_several = [](const Application& application) { return application.instance_count() > 1; };
  return std::ranges::any_of(scenario.workload.applications, has_several);
}

bool has_circuits(const Scenario& scenario) {
  return std::ranges::any_of(scenario.platform.fabrics, &Fabric::has_circuits);
}

bool has_interruptions(const Scenario& scenario) {
  const auto kills = [](const Handling& handling) { return handling.overrun == Overrun::killed; };
  return scenario.policies.preemption != Preempt::none || std::ranges::any_of(scenario.workload.handlings, kills) ||
         std::ranges::any_of(scenario.workload.requests, &Request::is_job);
}

std::string_view kind_of_prediction(const Metrics& metrics) {
  if (metrics.overload > 0) return "overloaded";
  return metrics.is_estimate ? "estimate" : "exact";
}

void write_requests(const Finished& run, const fs::path& folder) {
  constexpr std::array<std::string_view, 7> statuses{"pending",  "waiting",  "running", "down",
                                                     "departed", "rejected", "lost"};
  const Labels& own_ids = run.scenario.workload.own_ids;
  const Platform& platform = run.platform();
  CsvWriter table(folder / "requests.csv", {"request",
                                            "application",
                                            "source",
                                            "arrival_s",
                                            "max_response_time_s",
                                            "max_price_per_month",
                                            "minimize",
                                            "status",
                                            "start_s",
                                            "end_s",
                                            "initial_site",
                                            "initial_response_time_s",
                                            "initial_price_per_month",
                                            "site",
                                            "tier",
                                            "device",
                                            "response_time_s",
                                            "price_per_month",
                                            "satisfaction",
                                            "moves",
                                            "bill",
                                            "downtime_s",
                                            "completed_invocations",
                                            "failed_invocations",
                                            "measured_response_time_s",
                                            "cause",
                                            "reason",
                                            "id",
                                            "prediction",
                                            "search",
                                            "user",
                                            "wait_s"});
  for (const Request& request : run.scenario.workload.requests) {
    const RequestOutcome& outcome = run.outcome.requests[request.id];
    const Deployment& deployment = run.outcome.deployments[request.id];
    const Placement& last = deployment.placement;
    const SiteId site = run.site(request.id);
    const Accounts::Totals& account = run.recorded.accounts.of(request.id);
    const bool ran = run.was_placed(request.id);
    const auto if_ran = [&](double value) { return ran ? value : undefined; };
    const InvocationStats::OfRequest invoked = run.recorded.invocations.of(request.id);
    table.row(std::size_t{request.id}, run.application(request.id).name.text, name_of(platform, request.source),
              request.arrival, request.max_response_time, request.max_price,
              run.scenario.workload.objectives[request.objective].name,
              statuses.at(static_cast<std::size_t>(deployment.status)), outcome.placed_at, outcome.ended_at,
              name_or_nothing(platform, outcome.initial_site), if_ran(outcome.initial.response_time),
              if_ran(outcome.initial.price), name_or_nothing(platform, site),
              ran ? std::string_view(platform.tier_of(site).name.text) : "",
              ran ? name_of(platform, last.first_device()) : "", if_ran(last.metrics.response_time),
              if_ran(last.metrics.price), run.satisfaction(request.id, last.metrics), std::size_t{outcome.moves},
              account.bill, account.time_down, invoked.completed, std::size_t{invoked.failed},
              mean_of(invoked.response_time, static_cast<double>(invoked.completed)), outcome.rejection().cause,
              outcome.rejection().reason, own_ids.empty() ? std::string_view() : own_ids[request.id],
              ran ? kind_of_prediction(outcome.initial) : "", outcome.is_cut_short ? "cut short" : "complete",
              run.scenario.workload.users[run.scenario.workload.handling_of(request).user], outcome.waited);
  }
  table.close();
}

void write_moves(const Finished& run, const fs::path& folder) {
  const Platform& platform = run.platform();
  CsvWriter table(folder / "moves.csv",
                  {"request", "application", "cause", "round", "kind", "start_s", "end_s", "downtime_s", "from_site",
                   "to_site", "from_device", "to_device", "response_time_before_s", "response_time_after_s",
                   "price_before_per_month", "price_after_per_month", "score", "against_objective"});
  for (const MoveRecord& move : run.outcome.moves) {
    table.row(std::size_t{move.request}, run.application(move.request).name.text, move.cause,
              move.round > 0 ? static_cast<double>(move.round) : undefined,
              move.finished_at == infinity ? "called off"
              : move.device_only           ? "device change"
                                           : "move",
              move.decided_at, move.finished_at, move.downtime, name_of(platform, platform.devices[move.from].site),
              name_of(platform, platform.devices[move.to].site), name_of(platform, move.from),
              name_of(platform, move.to), move.before.response_time, move.after.response_time, move.before.price,
              move.after.price, score_of(move), run.is_against_objective(move) ? "true" : "false");
  }
  table.close();
}

void write_rounds(const Finished& run, const fs::path& folder) {
  CsvWriter table(folder / "rounds.csv",
                  {"round", "time_s", "trigger", "requests", "targets", "status", "gap", "moves", "gain", "applied"});
  std::size_t number = 0;
  for (const RoundRecord& round : run.outcome.rounds) {
    table.row(++number, round.time, round.trigger, round.requests, round.targets,
              round.gap == 0.0 ? "optimal" : "feasible", round.gap.value_or(undefined), round.moves, round.gain,
              round.applied ? "true" : "false");
  }
  table.close();
}

void write_utilisation(const Finished& run, const fs::path& folder) {
  const Platform& platform = run.platform();
  const Usage& usage = run.outcome.usage;
  CsvWriter table(folder / "utilisation.csv", {"part", "tier", "kind", "direction", "mean_reserved", "peak_reserved",
                                               "final_reserved", "utilisation", "bytes", "downtime_s"});
  for (std::size_t index = 0; index < platform.devices.size(); ++index) {
    const DeviceId id(index);
    const ReservationStats::Shares reserved = run.recorded.reservations.of(id);
    table.row(name_of(platform, id), platform.tier_of(platform.devices[id].site).name.text, platform.type_of(id).kind,
              "", reserved.mean, reserved.peak, reserved.at_end, mean_of(usage.device_busy[id], run.span()), undefined,
              usage.device_down[id]);
  }
  for (std::size_t index = 0; index < 2 * platform.links.size(); ++index) {
    const ChannelId id(index);
    const Link& link = platform.links[Platform::link_of(id)];
    if (link.type->rate() == infinity || link.role == Link::Role::cell || (link.type->half_duplex && index % 2 == 1))
      continue;
    ReservationStats::Shares reserved = run.recorded.reservations.of(platform.resources.of(id));
    double lanes = 1;
    if (link.role == Link::Role::cable && platform.fabrics[link.from].has_circuits()) {
      const Fabric& fabric = platform.fabrics[link.from];
      const std::size_t count = fabric.type->stdm.value().lanes;
      lanes = static_cast<double>(count);
      for (std::size_t lane = 0; lane < count; ++lane) {
        const ReservationStats::Shares slots =
            run.recorded.reservations.of(fabric.slot_words.at((std::size_t{2} * link.to + index % 2) * count + lane));
        reserved = {reserved.mean + slots.mean / lanes, reserved.peak + slots.peak / lanes,
                    reserved.at_end + slots.at_end / lanes};
      }
    }
    table.row(name_of(platform, Platform::link_of(id)), platform.tier_of(site_of(platform, link)).name.text,
              role_name(link),
              link.type->half_duplex ? "both"
              : index % 2 == 0       ? "out"
                                     : "in",
              reserved.mean, reserved.peak, reserved.at_end,
              mean_of(usage.channel_bytes[id],
                      lanes * link.type->capacity_between(run.scenario.settings.warm_up, run.outcome.window_end)),
              usage.channel_bytes[id], undefined);
  }
  table.close();
}

void write_breakdown(const std::vector<Group>& groups, const fs::path& folder) {
  std::vector<std::string> columns{"group", "name"};
  for (const auto& [key, value] : groups[0].summary.entries()) columns.push_back(key);
  CsvWriter table(folder / "breakdown.csv", columns);
  for (const Group& group : groups) {
    table.cell(group.by).cell(group.name);
    for (const auto& [key, value] : group.summary.entries()) table.cell(value);
    for (std::size_t i = group.summary.entries().size() + 2; i < columns.size(); ++i) table.cell(undefined);
    table.end_row();
  }
  table.close();
}

void write_response_times(const Finished& run, const fs::path& folder) {
  std::map<ApplicationId, Sketch> sketches;
  for (const auto& [key, totals] : run.recorded.invocations.groups()) sketches[key.first].merge(totals.response_times);
  CsvWriter table(folder / "response_times.csv", {"application", "quantile", "response_time_s"});
  for (const auto& [application, sketch] : sketches) {
    for (int permille = 0; permille <= 1000 && sketch.count() > 0; permille += permille < 990 ? 10 : 1) {
      table.row(run.scenario.workload.applications[application].name.text, permille / 1000.0,
                sketch.quantile(permille / 1000.0));
    }
  }
  table.close();
}

void write_failures(const Finished& run, const fs::path& folder) {
  if (run.scenario.failures.empty()) return;
  CsvWriter table(folder / "failures.csv", {"part", "start_s", "end_s", "deployments_hit"});
  for (const FailureRecord& failure : run.outcome.failures)
    table.row(name_of(run.platform(), failure.part), failure.time, failure.repaired_at, failure.deployments_hit);
  table.close();
}

void write_interruptions(const Finished& run, const fs::path& folder) {
  if (!has_interruptions(run.scenario)) return;
  CsvWriter table(folder / "interruptions.csv", {"request", "time_s", "cause", "outcome", "lost_work_s"});
  for (const InterruptionRecord& stop : run.outcome.interruptions) {
    table.row(std::size_t{stop.request}, stop.time,
              InterruptionRecord::cause_names.at(static_cast<std::size_t>(stop.cause)),
              stop.is_final ? "lost" : "requeued", stop.lost_work);
  }
  table.close();
}

void write_mappings(const Finished& run, const fs::path& folder) {
  if (!has_mappings(run.scenario)) return;
  CsvWriter table(folder / "mappings.csv", {"request", "replica", "task", "task_replica", "device"});
  for (const Deployment& deployment : run.outcome.deployments) {
    const TaskGraph& graph = run.scenario.workload.application_of(deployment.request).graph;
    for (std::size_t replica = 0; replica < deployment.placement.replicas.size(); ++replica) {
      for (std::size_t instance = 0; instance < graph.instances.size(); ++instance) {
        const DeviceId device = deployment.placement.replicas[replica].bindings[instance].device;
        table.row(std::size_t{deployment.request.id}, replica, graph.task_of(instance).name.text,
                  std::size_t{graph.instances[instance].part}, device.valid() ? name_of(run.platform(), device) : "");
      }
    }
  }
  table.close();
}

void write_circuit(const Platform& platform, RequestId request, const HeldCircuit& circuit, CsvWriter& table) {
  const Topology& topology = platform.fabrics[circuit.fabric].topology();
  const std::string name =
      fmt::format("{} to {}", topology.tail(circuit.arcs.front()), topology.head(circuit.arcs.back()));
  for (std::size_t hop = 0; hop < circuit.arcs.size(); ++hop) {
    table.row(std::size_t{request}, name_of(platform, circuit.fabric), name, std::size_t{circuit.slot / 64},
              std::size_t{circuit.slot % 64}, hop,
              fmt::format("{}>{}", topology.tail(circuit.arcs[hop]), topology.head(circuit.arcs[hop])));
  }
}

void write_circuits(const Finished& run, const fs::path& folder) {
  if (!has_circuits(run.scenario)) return;
  CsvWriter table(folder / "circuits.csv", {"request", "fabric", "circuit", "lane", "slot", "hop", "link"});
  for (const Deployment& deployment : run.outcome.deployments) {
    for (const Replica& replica : deployment.placement.replicas) {
      for (const HeldCircuit& circuit : replica.circuits)
        write_circuit(run.platform(), deployment.request.id, circuit, table);
    }
  }
  table.close();
}

}  // namespace

std::vector<std::string> table_names(const Scenario& scenario) {
  std::vector<std::string> names{"breakdown.csv", "requests.csv",    "moves.csv",
                                 "rounds.csv",    "utilisation.csv", "response_times.csv"};
  if (!scenario.failures.empty()) names.emplace_back("failures.csv");
  if (has_interruptions(scenario)) names.emplace_back("interruptions.csv");
  if (has_mappings(scenario)) names.emplace_back("mappings.csv");
  if (has_circuits(scenario)) names.emplace_back("circuits.csv");
  return names;
}

void write_tables(const Finished& run, const std::vector<Group>& groups, const fs::path& folder) {
  write_breakdown(groups, folder);
  for (const auto write : {write_requests, write_moves, write_rounds, write_utilisation, write_response_times,
                           write_failures, write_interruptions, write_mappings, write_circuits})
    write(run, folder);
}

}  // namespace kumosim
