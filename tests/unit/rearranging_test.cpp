#include "analysis/hindsight.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

/// A tenant keeps a GPU 20% busy. The second GPU is down for the first 10 s.
const std::string shared_gpus = R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu, sharing: time-shared}}}}
    edge: {uplink: {to: cloud}, nodes: {n: {devices: {kind: gpu, sharing: time-shared}}}}
workload:
  applications: {x: {tasks: {t: {device: gpu, time: 0.2 s}}, invocations: {rate: 1/s}}}
  requests: {source: edge, count: 4, start: 1 s}
failures: {parts: cloud, at: 0 s, repair: 10 s}
policies: {reconfiguration: {name: satisfaction, period: 15 s}}
simulation: {duration: 20 s}
)";

/// Sixty sites with a GPU each, at 1 s to 60 s from a hub.
std::string star(const std::string& requests) {
  std::string sites = "hub: {}";
  std::string links;
  for (int site = 1; site <= 60; ++site) {
    sites += fmt::format(", s{}: {{nodes: {{n: {{devices: {{kind: gpu}}}}}}}}", site);
    links += fmt::format("{{from: hub, to: s{0}, latency: {0} s}}, ", site);
  }
  return fmt::format(R"(
platform: {{sites: {{{}}}, links: [{}]}}
workload:
  applications: {{x: {{tasks: {{t: {{device: gpu}}}}, flows: {{from: source, to: t}}}}}}
  requests: {}
)",
                     sites, links, requests);
}

}  // namespace

TEST_CASE("a round moves single tasks, each with its own state") {
  // Until 10 s the cloud has room for one task. The other then follows, and only its 4 MB cross the link.
  const std::string yaml = R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu, speed: 2}}}}
    edge: {uplink: {to: cloud, bandwidth: 1 MB/s}, nodes: {n: {devices: {kind: gpu}}}}
workload:
  applications:
    first: {tasks: {t: {device: gpu, needs: 50%, time: 1 s}}}
    x:
      tasks: {a: {device: gpu, needs: 50%, time: 2 s, state: 4 MB}, b: {device: gpu, needs: 50%, time: 4 s, state: 9 MB}}
      flows: {from: a, to: b}
  requests: [{application: first, source: edge, lifetime: 10 s}, {application: x, source: edge}]
policies: {reconfiguration: {name: satisfaction, when: departure}}
)";
  const Result result = run(yaml);
  REQUIRE(result.outcome.moves.size() == 1);
  CHECK(result["satisfaction_gain"] == near(1 - 3 / 4.0));
  CHECK(result.outcome.moves[0].finished_at == near(14));
  CHECK(run(yaml, {"workload.applications.x.state=2 MB"}).outcome.moves[0].finished_at == near(16));
  // If both move, they share the link.
  CHECK(run(yaml, {"workload.applications.first.tasks.t.needs=100%"}).outcome.moves[0].finished_at == near(23));
}

TEST_CASE("a reservation goes round a link that another needs") {
  const std::string yaml = R"(
platform:
  sites: {a: {}, b: {}, c: {nodes: {n: {devices: {kind: gpu}}}}}
  links:
    - {from: a, to: c, latency: 1 s, bandwidth: 1 Mbps}
    - {from: a, to: b, latency: 1 s, bandwidth: 1 Mbps}
    - {from: b, to: c, latency: 2 s, bandwidth: 1 Mbps}
workload:
  applications: {x: {tasks: {t: {device: gpu, needs: 1%}}, flows: {from: source, to: t, bandwidth: 1 Mbps}}}
  requests: [{source: a}, {source: a, max_response_time: 1 s}, {source: a}]
)";
  const Result room = run(yaml, {"policies.placement=make-room"});
  CHECK(room.outcome.deployments[0].placement.metrics.response_time == near(3));
  CHECK(room.outcome.deployments[1].status == Status::running);
  CHECK(room.outcome.deployments[2].status == Status::rejected);
  CHECK(room["unproven_placements"] == 0);
  CHECK(most_admissible(room.loaded.scenario) == 2);
}

TEST_CASE("a round spreads tenants over shared devices, and its gap stays a bound") {
  // Two go from 0.2 / (1 - 0.8) to 0.2 / (1 - 0.4). Alone on a GPU each of the four would take 0.2 / (1 - 0.2).
  const Result result = run(shared_gpus);
  CHECK(result["moved"] == 2);
  CHECK(result["satisfaction_gain"] == near(2 * (1 - 1 / 3.0), 1e-6));
  CHECK(result["total_gap"] == near(4 * 0.75 - 2 * (1 - 1 / 3.0), 1e-6));
}

TEST_CASE("a round makes no move that costs others more than it gains") {
  // Beside 41 others the mover would gain a half, from 2 / (1 - 0.2) to 0.2 / (1 - 0.84). Each of them would lose an
  // eighth.
  const auto moved_with = [](const std::string& policy, int in_cloud) {
    return run(shared_gpus,
               {"platform.sites.edge.nodes.n.devices.speed=0.1", "policies.reconfiguration.name=" + policy,
                "workload.applications.x.invocations.rate=0.1/s",
                fmt::format("workload.requests=[{{source: edge, start: 1 s}}, {{pin: cloud, source: edge, start: 11 s, "
                            "count: {}}}]",
                            in_cloud)})["moved"];
  };
  CHECK(moved_with("satisfaction", 2) == 1);
  CHECK(moved_with("satisfaction", 41) == 0);
  CHECK(moved_with("no-harm", 2) == 0);
}

TEST_CASE("make-room moves tenants whose load breaks a newcomer's limit") {
  // Beside both it would take 0.2 / (1 - 0.6), and beside one 0.2 / (1 - 0.4).
  const Result result =
      run(shared_gpus, {"platform.sites.edge.uplink.latency=1 s", "workload.applications.x.flows={from: source, to: t}",
                        "failures=[]", "policies={placement: make-room}",
                        "workload.requests=[{source: edge, count: 2}, {source: edge, max_response_time: 0.4 s}]"});
  CHECK(result["moved"] == 1);
  CHECK(result.outcome.requests[2].initial.response_time == near(1 / 3.0, 1e-6));
}

TEST_CASE("ways that were not listed at first are found") {
  // Only the farthest site is free, and only the one at the nearest may go there.
  const std::string requests =
      "[{source: hub}, {source: hub, count: 58, max_response_time: 59 s}, {source: hub, count: 2, max_response_time: 1 "
      "s}]";
  const Result result = run(star(requests), {"policies.placement=make-room"});
  CHECK(result["placed"] == 60);
  CHECK(result["moved"] == 1);
  CHECK(result.site(0) == "s60");
  CHECK(result["unproven_placements"] == 0);
  CHECK(most_admissible(result.loaded.scenario) == 60);
}

TEST_CASE("a deployment with too many choices to list gets its best, and that is proven") {
  // Twenty tasks of 1 s could each be at two sites. In the cloud they take half as long.
  std::string tasks;
  std::string flows = "{from: source, to: t0}";
  for (int task = 0; task < 20; ++task) {
    tasks += fmt::format("t{}: {{device: gpu, needs: 5%, time: 1 s}}, ", task);
    if (task > 0) flows += fmt::format(", {{from: t{}, to: t{}}}", task - 1, task);
  }
  const Result result = run(R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu, speed: 2}}}}
    edge: {uplink: {to: cloud, latency: 1 s}, nodes: {n: {devices: {kind: gpu}}}}
workload: {applications: {x: {}}, requests: {source: edge}}
policies: {placement: nearest, reconfiguration: satisfaction}
)",
                            {fmt::format("workload.applications.x={{tasks: {{{}}}, flows: [{}]}}", tasks, flows)});
  CHECK(result["satisfaction_gain"] == near(1 - 11 / 20.0));
  CHECK(result["unproven_rounds"] == 0);
}

}  // namespace kumosim::test
