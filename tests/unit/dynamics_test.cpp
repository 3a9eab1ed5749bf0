#include <cmath>

#include "support.hpp"

namespace kumosim::test {
namespace {

/// The cloud is a quarter of the edge's price, and 1 s further away.
const std::string two_sites = R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu, price: 10/month}}}}
    edge: {uplink: {to: cloud, bandwidth: 1 MB/s, latency: 1 s}, nodes: {n: {devices: {kind: gpu, price: 40/month}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 4 s}}, flows: {from: source, to: t}, state: 10 MB, downtime: 2 s, workers: unlimited}}
  requests: {source: edge}
policies: {reconfiguration: {name: satisfaction, period: 100 s}}
simulation: {duration: 199 s}
)";

/// Sends each target to the site that a list names for it, round by round.
class Scripted final : public ReconfigurationPolicy {
public:
  explicit Scripted(std::vector<std::vector<std::size_t>> sites) : sites_(std::move(sites)) {}

  Proposal reconfigure(const Round& round, const ClusterView& cluster) override {
    Proposal proposal;
    for (std::size_t i = 0; i < round.targets.size() && round_ < sites_.size(); ++i) {
      for (Placement& candidate :
           cluster.with(cluster.planner.empty_ledger()).candidates(cluster.deployments[round.targets[i]].request)) {
        if (candidate.site == sites_[round_][i]) proposal.moves.push_back({round.targets[i], std::move(candidate)});
      }
    }
    ++round_;
    return proposal;
  }

private:
  std::vector<std::vector<std::size_t>> sites_;
  std::size_t round_ = 0;
};

Result run_moves(const Changes& changes, std::vector<std::vector<std::size_t>> sites) {
  LoadedScenario loaded = load(two_sites, changes);
  loaded.scenario.policies.reconfiguration = std::make_unique<Scripted>(std::move(sites));
  loaded.scenario.policies.round.threshold = -infinity;
  return run(std::move(loaded));
}

}  // namespace

TEST_CASE("a migration copies its state, holds both ends, and then pauses") {
  const Result result =
      run(two_sites, {"workload.requests=[{source: edge}, {source: edge, start: 105 s}, {source: edge, start: 114 s}]",
                      "workload.invocations={count: 1, start: 112 s}"});
  CHECK(result.outcome.moves[0].finished_at == near(100 + 10 + 1 + 2));
  CHECK(result["migration_downtime_s"] == near(2));
  CHECK(result.outcome.deployments[1].status == Status::rejected);
  CHECK(result.site(2) == "edge");
  check_near(result.ends(), {113 + 1 + 4});
  CHECK(result.accounts[0].bill == near((113 * 40 + 86 * 10) / seconds_per_month));
}

TEST_CASE("a migration contends with other traffic, waits for a reload, or is instant without state") {
  CHECK(run(two_sites, {"workload.applications.a.state=0"}).outcome.moves[0].finished_at == 100);
  CHECK(run(two_sites, {"platform.sites.cloud.nodes.n.devices.load_time=30 s"}).outcome.moves[0].finished_at ==
        near(132));
  const Result both = run(two_sites, {"workload.applications.a.tasks.t.needs=50%", "workload.requests.count=2"});
  CHECK(both.outcome.moves[1].finished_at == near(100 + 20 + 1 + 2));
}

TEST_CASE("migrating into an exact fit and back restores all capacity") {
  const Result result = run_moves(
      {"simulation.duration=400 s",
       "workload.requests=[{source: edge, lifetime: 250 s}, {source: edge, count: 2, start: 260 s, lifetime: 1 s}]"},
      {{0}, {1}});
  CHECK(result["migrations"] == 2);
  CHECK(result["placed"] == 3);
}

TEST_CASE("a swap between full devices stops one side, or goes through spare room") {
  const Result stopped = run_moves({"workload.requests.count=2"}, {{0, 1}});
  CHECK(stopped.site(0) == "cloud");
  CHECK(stopped.site(1) == "edge");
  CHECK(stopped["migration_downtime_s"] == near(2 + 26));
  const Result detour = run_moves({"workload.requests.count=2", "platform.sites.cloud.uplink={to: far}",
                                   "platform.sites.far={nodes: {n: {devices: {kind: gpu, price: 99/month}}}}"},
                                  {{0, 1}});
  CHECK(detour.site(0) == "cloud");
  CHECK(detour.site(1) == "edge");
  CHECK(detour["migration_downtime_s"] == near(3 * 2));
}

TEST_CASE("a failure in mid-migration loses no reservation") {
  for (const char* part : {"cloud", "cloud/n/gpu", "edge/n/gpu", "edge/uplink"}) {
    for (const char* time : {"100", "105", "112"}) {
      INFO(std::string(part), " at ", std::string(time));
      const Result result = run(two_sites, {fmt::format("failures={{parts: {}, at: {}.5 s, repair: 10 s}}", part, time),
                                            "workload.requests=[{source: edge, lifetime: 150 s}, {source: edge, count: "
                                            "3, start: 160 s, lifetime: 1 s}]"});
      CHECK(result["moves_called_off"] == 1);
      CHECK(result["departed"] == 3);
      CHECK(result["rejected"] == 1);
    }
  }
}

TEST_CASE("a deployment with nowhere to go is down until the repair, or lost") {
  const Changes pinned{"policies={}", "workload.requests.pin=edge", "workload.invocations={every: 10 s}",
                       "simulation.duration=100 s", "failures={parts: edge/n, at: 32 s, repair: 25 s}"};
  const Result repaired = run(two_sites, pinned);
  CHECK(repaired["availability"] == near(0.75));
  CHECK(repaired["failed_hardware"] == 1);
  CHECK(repaired["failed_unavailable"] == 2);
  Changes for_ever = pinned;
  for_ever.emplace_back("failures.repair=null");
  CHECK(run(two_sites, for_ever)["lost"] == 1);
  for_ever.emplace_back("workload.requests.pin=null");
  CHECK(run(two_sites, for_ever).site(0) == "cloud");
}

TEST_CASE("availability follows from failure and repair rates") {
  const Result result = run(two_sites, {"policies={}", "workload.requests.pin=edge", "simulation.duration=400000 s",
                                        "failures={parts: edge/n/gpu, mtbf: 30 s, repair: {exponential: 10 s}}"});
  CHECK(result["availability"] == near(0.75, 0.01));
}

TEST_CASE("a deployment follows a source that moves, and is outside its limit meanwhile") {
  const Result result = run(two_sites, {"policies={}", "platform.sites.edge.count=2",
                                        "workload.requests={source: edge-0, max_response_time: 4 s}",
                                        "workload.source_moves={at: 50 s, from: edge-0, to: edge-1}"});
  CHECK(result.site(0) == "edge-1");
  CHECK(result["time_outside_limits_s"] == near(10 + 2 + 2));
}

TEST_CASE("arrivals follow the daily curve, and the warm-up is left out") {
  const Changes daily{"policies={}", "workload.requests={rate: 1000/h, daily_curve: [1, 0, 3], lifetime: 1 s}",
                      "simulation.duration=2 d"};
  std::array<double, 3> counts{};
  const LoadedScenario loaded = load(two_sites, daily);
  for (const Request& request : loaded.scenario.workload.requests)
    ++counts.at(static_cast<std::size_t>(request.arrival / (8 * 3600)) % 3);
  check_near({counts.begin(), counts.end()}, {12'000, 0, 36'000}, 0.03);
  const Result warmed =
      run(two_sites, {"policies={}", "workload.requests={every: 10 s, lifetime: 5 s}",
                      "workload.invocations={count: 1}", "simulation={duration: 100 s, warm_up: 40 s}"});
  CHECK(warmed["requests"] == 6);
  CHECK(warmed["invocations"] == 6);
  CHECK(warmed["gpu_allocation"] == near(0.25));
}

TEST_CASE("under churn, migration and failure, counts add up and all is released") {
  double migrations = 0;
  double called_off = 0;
  for (int seed = 0; seed < 40; ++seed) {
    INFO("seed ", seed);
    const Result result =
        run(R"(
platform:
  sites:
    cloud: {nodes: {n: {count: 2, devices: {kind: gpu, price: 10/month}}}}
    edge: {count: 2, uplink: {to: cloud, bandwidth: 4 MB/s, latency: 1 s}, nodes: {n: {count: 2, nic: {bandwidth: 9 MB/s}, devices: {kind: gpu, price: 40/month, load_time: 1 s}}}}
workload:
  applications:
    a: {tasks: {t: {device: gpu, needs: 50%, time: 4 s}}, flows: {from: source, to: t, size: 1 MB, bandwidth: 1 MB/s}, state: 20 MB, downtime: 1 s, retries: 1}
    b: {tasks: {t: {device: gpu, needs: 30%, time: 3 s}}, flows: {from: source, to: t, size: 2 MB}, invocations: {clients: 2, think: 5 s, count: 8}}
    c: {tasks: {x: {device: gpu, needs: 40%, time: 1 s}, y: {device: gpu, needs: 70%, time: 2 s, concurrency: 1}}, flows: [{from: source, to: x}, {from: x, to: y, size: 1 MB}], state: 5 MB, workers: 3, fallback: b}
  invocations: {every: 7 s, count: 8}
  requests: {count: 80, rate: 0.1/s, lifetime: {uniform: [50 s, 150 s]}, minimize: [price, response_time], mix: [{application: a}, {application: b}, {application: c}, {application: a, max_response_time: 4.3 s}]}
  source_moves: [{at: 300 s, from: edge-0, to: edge-1}]
policies: {reconfiguration: {name: satisfaction, period: 20 s, when: [failure, rejection]}}
failures: {parts: [cloud/n, edge/n/gpu, edge/uplink, edge/n/nic], mtbf: 900 s, repair: {exponential: 30 s}}
)",
            {fmt::format("seed={}", seed), seed % 2 == 0 ? "policies.placement=make-room" : "policies.placement=random",
             seed % 3 == 0   ? "policies.queue=easy"
             : seed % 3 == 1 ? "policies.queue=conservative"
                             : "policies.queue=reject"});
    CHECK(result["departed"] + result["lost"] + result["rejected"] == 80);
    std::map<std::size_t, std::set<std::size_t>> numbers;
    for (const InvocationEvent& event : result.invocations) CHECK(numbers[event.request].insert(event.number).second);
    for (const auto& [request, seen] : numbers) CHECK(*seen.rbegin() + 1 == seen.size());
    for (const char* key :
         {"mean_satisfaction", "availability", "total_bill", "mean_response_time_s", "gpu_allocation"})
      CHECK(std::isfinite(result[key]));
    migrations += result["migrations"];
    called_off += result["moves_called_off"];
  }
  CHECK(migrations > 100);
  CHECK(called_off > 10);
}

}  // namespace kumosim::test
