#include "analysis/empty_platform.hpp"
#include "model/offered_load.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string two_tiers = R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu, speed: 2}}}}
    edge: {uplink: {to: cloud, latency: 0.1 s}, nodes: {n: {devices: {kind: gpu}}}}
workload:
  applications:
    x:
      tasks: {a: {device: gpu, time: 0.6 s}, b: {device: gpu, time: 0.8 s}}
      flows: [{from: source, to: a}, {from: a, to: b}]
  requests: {source: edge}
)";

const std::string triangle = R"(
platform:
  sites: {a: {}, b: {}, c: {nodes: {n: {devices: {kind: gpu}}}}}
  links:
    - {from: a, to: c, latency: 1 s, bandwidth: 10 Mbps}
    - {from: a, to: b, latency: 1 s, bandwidth: 6 Mbps}
    - {from: b, to: c, latency: 2 s, bandwidth: 6 Mbps}
workload:
  applications: {x: {tasks: {t: {device: gpu, needs: 1%}}}}
  requests: {source: a}
)";

}  // namespace

TEST_CASE("tasks are split across sites, unless the application is to be at one") {
  // Each needs a whole GPU. The longer one takes the faster.
  CHECK(run(two_tiers)["mean_initial_response_time_s"] == near(0.6 + 0.1 + 0.4));
  CHECK(run(two_tiers, {"workload.applications.x.one_site=true"})["placed"] == 0);
}

TEST_CASE("edge-ward leaves the source only where the load would be too much") {
  const Changes shared{"platform.sites.edge.nodes.n.devices.sharing=time-shared",
                       "platform.sites.cloud.nodes.n.devices.sharing=time-shared"};
  const auto time_with = [&](const std::string& placement, const std::string& gap) {
    Changes changes = shared;
    changes.push_back("policies.placement=" + placement);
    changes.push_back(fmt::format("workload.invocations={{every: {}, count: 3}}", gap));
    return run(two_tiers, changes)["mean_initial_response_time_s"];
  };
  CHECK(time_with("optimal", "2 s") == near(0.1 + 0.3 + 0.4));
  CHECK(time_with("edge-ward", "2 s") == near(0.6 + 0.8));
  CHECK(time_with("edge-ward", "1 s") == near(0.6 + 0.1 + 0.4));
}

TEST_CASE("reservations that block each other are routed together") {
  // The largest would take the direct link and leave no room for one of the others.
  const std::string flow = "{{from: source, to: t, bandwidth: {} Mbps}}";
  const auto with_flows = [&](int last) {
    const std::string flows = fmt::format(fmt::runtime("[" + flow + ", " + flow + ", " + flow + "]"), 6, 5, last);
    return run(triangle, {"workload.applications.x.flows=" + flows});
  };
  CHECK(with_flows(5)["mean_initial_response_time_s"] == near(3));
  CHECK(with_flows(6).outcome.requests[0].rejection().cause == "link_full");
}

TEST_CASE("the two directions of a half-duplex link count against each other") {
  const std::string flows =
      "workload.applications.x.flows=[{from: source, to: t, bandwidth: 6 Mbps}, {from: t, to: source, bandwidth: 6 "
      "Mbps}]";
  CHECK(run(triangle, {flows})["mean_initial_response_time_s"] == near(1 + 1));
  CHECK(run(triangle, {flows, "platform.links.0.duplex=half"})["mean_initial_response_time_s"] == near(1 + 3));
}

TEST_CASE("tasks that fit only in another order than their own are placed") {
  const Result result = run(R"(
platform: {sites: {lab: {nodes: {n: {count: 2, devices: {kind: gpu, capacity: 10 GB}}}}}}
workload:
  applications: {x: {tasks: {a: {device: gpu, needs: 4 GB, replicas: 2}, b: {device: gpu, needs: 6 GB, replicas: 2}}}}
  requests: {count: 1}
)");
  CHECK(result["placed"] == 1);
}

TEST_CASE("a reason names the task and what it lacks") {
  const Result result = run(R"(
platform: {sites: {lab: {nodes: {n: {devices: [{kind: cpu, capacity: {cores: 8, memory: 8 GB}}, {kind: gpu}]}}}}}
workload:
  applications: {x: {tasks: {a: {device: gpu, needs: 1%}, b: {device: cpu, needs: {cores: 1, memory: 5 GB}}}}}
  requests: {count: 2}
)");
  check_mentions(result.outcome.requests[1].rejection().reason, "lab: no cpu has room for 5 GB of task b");
}

TEST_CASE("the free share of a shared device is what its tenants leave") {
  // Each keeps one of two cores busy for 0.3 s a second.
  const LoadedScenario loaded = load(R"(
platform: {sites: {lab: {nodes: {n: {devices: {kind: cpu, capacity: 2 cores, sharing: time-shared}}}}}}
workload:
  applications: {x: {tasks: {t: {device: cpu, needs: 1 core, time: 0.3 s}}, invocations: {rate: 1/s}}}
  requests: {count: 1}
simulation: {duration: 1 s}
)");
  const EmptyPlatform empty(loaded.scenario);
  const Planner& planner = empty.planner();
  Ledger ledger = planner.empty_ledger();
  const Placement placement = planner.candidates(loaded.scenario.workload.requests[0], ledger).at(0);
  for (int tenant = 0; tenant < 4; ++tenant) ledger.reserve(placement.claims);
  CHECK(free_share(planner.platform(), ledger, planner.empty_ledger(), placement) == near(1 - 4 * 0.15, 1e-6));
}

}  // namespace kumosim::test
