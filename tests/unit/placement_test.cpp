#include "analysis/hindsight.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

Result three_tier(const Changes& changes = {}) { return run_file("scenarios/three-tier.yaml", changes); }
const std::string one_nas_ft = "workload.requests={application: nas-ft, source: input-0, max_price: 8500/month}";

}  // namespace

TEST_CASE("the paper's worked example") {
  const Result carrier = three_tier({one_nas_ft});
  CHECK(carrier.site(0) == "carrier-0");
  CHECK(carrier["mean_initial_response_time_s"] == near(6.6));
  CHECK(carrier["mean_initial_price_per_month"] == near(8412.5));
  CHECK(carrier["mean_response_time_s"] == near(6.6));

  const Result moved = three_tier({one_nas_ft, "policies.reconfiguration=satisfaction"});
  CHECK(moved.site(0) == "cloud-0");
  CHECK(moved["mean_final_response_time_s"] == near(7.4));
  CHECK(moved["mean_final_price_per_month"] == near(7010));
  CHECK(moved["mean_moved_score"] == near(7.4 / 6.6 + 7010 / 8412.5));
  CHECK(moved["mean_moved_score"] == near(1.9545, 3e-5));
  CHECK(moved["moves_against_objective"] == 1);
  CHECK(moved["mean_satisfaction"] == near(6.6 / 7.4));
}

TEST_CASE("the threshold, the cost of a move and no-harm each hold that move back") {
  for (const char* policy : {"{name: satisfaction, threshold: 0.046}", "{name: satisfaction, move_cost: 0.046}",
                             "no-harm", "{name: satisfaction, weights: {response_time: 2, price: 1}}"}) {
    CHECK(three_tier({one_nas_ft, std::string("policies.reconfiguration=") + policy})["moved"] == 0);
  }
  CHECK(three_tier({one_nas_ft, "policies.reconfiguration={name: satisfaction, threshold: 0.045}"})["moved"] == 1);
}

TEST_CASE("measured equals predicted when nothing contends") {
  const Result result = three_tier();
  REQUIRE(result.invocations.size() > 10'000);
  CHECK(std::ranges::all_of(result.invocations, [](const InvocationEvent& event) {
    return event.ended - event.arrived == near(event.predicted);
  }));
  CHECK(result["limit_violations"] == 0);
}

TEST_CASE("baselines choose as their names say") {
  const std::string free_choice = "workload.requests={application: nas-ft, source: input-299}";
  CHECK(three_tier({free_choice, "policies.placement=nearest"}).site(0) == "user-59");
  CHECK(three_tier({free_choice, "policies.placement=cloud-first"}).site(0) == "cloud-4");
  CHECK(three_tier({free_choice, "workload.requests.minimize=price"}).site(0) == "cloud-4");
  // 5.8 + 9.375, 6.6 + 8.4125 and 7.4 + 7.01 with the first weights; with the second, the user edge is best.
  const auto weighted = [&](const char* weight) {
    return three_tier({free_choice, "workload.requests.minimize=mixed",
                       fmt::format("workload.objectives={{mixed: {{response_time: 1, price: {}}}}}", weight)})
        .site(0);
  };
  CHECK(weighted("0.001") == "cloud-4");
  CHECK(weighted("0.0005") == "user-59");
}

TEST_CASE("a change of policy leaves the requests the same, and counts add up") {
  const Result first = three_tier({"workload.invocations=null"});
  for (const char* policy : {"nearest", "cloud-first", "random", "best-fit", "make-room"}) {
    const Result other = three_tier({"workload.invocations=null", std::string("policies.placement=") + policy});
    CHECK(std::ranges::equal(first.loaded.scenario.workload.requests, other.loaded.scenario.workload.requests,
                             [](const Request& a, const Request& b) {
                               return a.source == b.source && a.application == b.application &&
                                      a.max_price == b.max_price && a.objective == b.objective;
                             }));
    CHECK(other["placed"] + other["rejected"] == 500);
    CHECK(std::ranges::all_of(other.outcome.deployments, [](const Deployment& d) {
      return d.status == Status::rejected || d.request.accepts(d.placement.metrics);
    }));
  }
}

TEST_CASE("rounds follow after + every, and take the window") {
  const Result result = three_tier({"policies.reconfiguration={name: satisfaction, after: 150, every: 100, window: 30}",
                                    "workload.invocations=null"});
  REQUIRE(result.outcome.rounds.size() == 3);
  CHECK(result.outcome.rounds[0].requests == 250);
  CHECK(result.outcome.rounds[2].requests == 450);
  CHECK(result.outcome.rounds[2].targets == 30);
}

TEST_CASE("a rejection names the limit, device or link") {
  // The user's GPU holds four, and its uplink five more.
  const Result full = three_tier({"workload.requests={application: nas-ft, source: input-0, count: 10}"});
  CHECK(full["placed"] == 9);
  check_mentions(full.outcome.requests[9].rejection().reason,
                 "user-0: no gpu has room for 1 GB; carrier-0: link user-0/uplink");
  const Result hopeless = three_tier({one_nas_ft, "workload.requests.max_price=100/month"});
  check_mentions(hopeless.outcome.requests[0].rejection().reason, "cloud-0: price 7010 is over the limit of 100");
  CHECK(hopeless["mean_satisfaction"] == 0);
}

TEST_CASE("a move can change the variant") {
  // The fifth finds the GPU full and takes a CPU. When the others have left it moves to the GPU.
  const Result result = run_file("scenarios/three-tier-cpu.yaml",
                                 {"workload.requests=[{application: nas-ft, pin: user-0, source: input-0, count: 4, "
                                  "lifetime: 10 s}, {application: nas-ft, pin: user-0, source: input-0}]",
                                  "policies.reconfiguration={name: no-harm, when: departure}"});
  CHECK(result.outcome.requests[4].initial.response_time == 29);
  CHECK(result.outcome.deployments[4].placement.metrics.response_time == 5.8);
  CHECK(result["moved"] == 1);
}

TEST_CASE("make-room rejects what an independent solver rejects, and hindsight bounds it") {
  const Result result = run_file("tests/cases/placement/paper-400.yaml",
                                 {"policies.placement=make-room", "policies.reconfiguration=none"});
  CHECK(result["rejected"] == 40);
  CHECK(most_admissible(result.loaded.scenario) >= 460);
}

TEST_CASE("make-room moves as few as it can, and hindsight sees what greed misses") {
  const std::string yaml = R"(
platform: {sites: {cloud: {nodes: {n: {devices: {kind: gpu}}}}, edge: {uplink: {to: cloud, latency: 1 s}, nodes: {n: {devices: {kind: gpu}}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, needs: 50%, time: 1 s}}, flows: {from: source, to: t}}}
  requests: [{count: 2}, {max_response_time: 1 s}, {tasks: {t: {needs: 100%}}}, {count: 2}]
)";
  const Result room = run(yaml, {"policies.placement=make-room"});
  CHECK(room["moved"] == 1);
  CHECK(room["placed"] == 4);
  const Result greedy = run(yaml);
  CHECK(greedy["placed"] == 3);
  CHECK(most_admissible(greedy.loaded.scenario) == 4);
}

TEST_CASE("on a graph any site is a candidate, over the shortest path that has room") {
  const std::string yaml = R"(
platform:
  sites: {a: {}, b: {}, c: {nodes: {n: {devices: {kind: gpu}}}}}
  links:
    - {from: a, to: c, latency: 9 s, bandwidth: 1 Gbps}
    - {from: a, to: b, latency: 1 s, bandwidth: 1 Mbps}
    - {from: b, to: a, latency: 1 s, bandwidth: 1 Mbps}
    - {from: b, to: c, latency: 2 s, bandwidth: 1 Gbps}
workload:
  applications: {x: {tasks: {t: {device: gpu, needs: 1%}}, flows: {from: source, to: t, bandwidth: 1 Mbps}}}
  requests: {source: a, count: 3}
)";
  const Result result = run(yaml);
  CHECK(result["placed"] == 3);
  CHECK(result["mean_initial_response_time_s"] == near((3 + 3 + 9) / 3.0));
}

TEST_CASE("a policy that breaks a capacity is stopped, and the request is named") {
  class Greedy final : public PlacementPolicy {
    Decision place(const Request& request, const ClusterView& cluster) override {
      return Decision::place(cluster.with(cluster.planner.empty_ledger()).candidates(request)[0]);
    }
  };
  LoadedScenario loaded =
      load("{extends: three-tier, workload: {requests: [{application: nas-ft, source: input-0, count: 5}]}}");
  loaded.scenario.policies.placement = std::make_unique<Greedy>();
  CHECK_THROWS_WITH(
      run(std::move(loaded)),
      "the placement policy made a bad decision for request 4: it exceeds the capacity of user-0/gpu-server-0/gpu-0");
}

TEST_CASE("best-fit keeps whole GPUs whole") {
  const std::string yaml = R"(
platform: {sites: {c: {nodes: {n: {devices: {kind: gpu, count: 2}}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, needs: 60%}}}}
  requests: [{lifetime: 1 s}, {}, {start: 2 s, tasks: {t: {needs: 30%}}}, {start: 3 s, tasks: {t: {needs: 100%}}}]
)";
  CHECK(run(yaml)["rejected"] == 1);
  const Result best = run(yaml, {"policies.mapping=best-fit"});
  CHECK(best["rejected"] == 0);
  CHECK(best["gpu_allocation"] == near((1.2 + 0.6 + 0.9) / 3 / 2));
  CHECK(best["gpu_fragmentation"] == near((1 + 0.4 / 1.4 + 0.1 / 1.1) / 3));
}

}  // namespace kumosim::test
