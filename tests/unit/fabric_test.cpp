#include <set>

#include "optimize/slot_routing.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string line_of_boards = R"(
platform:
  sites:
    s:
      nodes: {n: {count: 4, devices: {kind: fpga, clear_time: 1 s, load_time: 2 s}}}
      fabrics:
        f:
          topology: mesh:4x1
          members: n
          cable: {bandwidth: 8.5 Gbps, latency: 1 us}
          stdm: {slots: 4, word: 170 bit, payload: 75.294117647%}
workload:
  applications: {a: {tasks: {x: {device: fpga}, y: {device: fpga}}, flows: {from: x, to: y, size: 200 MB}}}
  invocations: {count: 1}
  requests: {count: 1}
)";
const std::string fabric = "platform.sites.s.fabrics.f.";

/// The hops beyond one, over all connections between the boards of a placement.
std::size_t detours(const Result& result, std::size_t request) {
  const Deployment& deployment = result.outcome.deployments[request];
  const Application& application = result.loaded.scenario.workload.application_of(deployment.request);
  std::size_t total = 0;
  for (std::size_t i = 0; i < application.graph.connections.size(); ++i) {
    if (application.graph.connections[i].from.valid() && application.graph.connections[i].to.valid())
      total += deployment.placement.replicas[0].routes[i].size() - 1;
  }
  return total;
}

}  // namespace

TEST_CASE("topologies have their known shapes") {
  const Topology torus = make_topology("torus:6x8");
  double total = 0;
  std::size_t diameter = 0;
  for (std::size_t pair = 0; pair < std::size_t{48} * 48; ++pair) {
    total += static_cast<double>(torus.distance(pair / 48, pair % 48));
    diameter = std::max(diameter, torus.distance(pair / 48, pair % 48));
  }
  CHECK(torus.cables().size() == 96);
  CHECK(diameter == 7);
  CHECK(total / (48 * 47) == near(3.574, 1e-3));
  CHECK(make_topology("tree:15x2").distance(7, 14) == 6);
  const Topology random = make_topology("random:20x5");
  CHECK(std::set(random.cables().begin(), random.cables().end()).size() == 50);
  for (std::size_t board = 0; board < 20; ++board) CHECK(random.arcs_from(board).size() == 5);
}

TEST_CASE("a circuit's rate and latency follow from the slots, whatever others send") {
  // 6.4 Gbps over 4 slots carry 200 MB in 1 s. Two switches each take a frame of 4 words of 20 ns.
  const double alone = 3 + 1 + 2 * 80e-9 + 1e-6;
  check_near(run(line_of_boards).ends(), {alone}, 1e-10);
  check_near(run(line_of_boards, {"workload.requests.count=2"}).ends(), {alone, alone}, 1e-10);
  check_near(run(line_of_boards, {"workload.applications.a.flows.bandwidth=3 Gbps"}).ends(), {alone - 0.5}, 1e-10);
}

TEST_CASE("a fabric gets the fewest slots, and a multicast takes one") {
  const Changes three_receivers{fabric + "stdm.slots=null", "workload.applications.a.tasks.y.replicas=3"};
  CHECK(run(line_of_boards, three_receivers)["slots"] == 3);
  CHECK(run(line_of_boards,
            {three_receivers[0], three_receivers[1], "workload.applications.a.flows.pattern=broadcast"})["slots"] == 1);
  const Result limited = run(line_of_boards, {three_receivers[0], three_receivers[1], fabric + "stdm.max_slots=2"});
  check_mentions(limited.outcome.requests[0].rejection().reason, "need more slots than the fabric has");
}

TEST_CASE("bad fabrics are refused with their cause") {
  check_mentions(error_of(line_of_boards, {fabric + "topology=null", fabric + "cables=[[0, 1], [2, 3]]"}),
                 "disconnected: no cables lead from board 0 to board 2");
  check_mentions(error_of(line_of_boards, {fabric + "ports=1"}), "board 1 has 2 cables but only 1 ports");
  check_mentions(error_of(line_of_boards, {fabric + "stdm.max_slots=2"}), "4 slots are more than max_slots");
  check_mentions(error_of(line_of_boards, {fabric + "topology=mesh:3x3"}), "9 positions but its members are 4 devices");
}

TEST_CASE("GLPK proves a bound that counting cannot") {
  // No link of this tree carries more than two flows, but each flow meets the next in a cycle of five.
  const Topology tree(6, 0, {{0, 1}, {0, 2}, {0, 3}, {1, 4}, {1, 5}}, {});
  const SlotDemands odd_cycle{{2, {4}}, {5, {4}}, {5, {0}}, {1, {3}}, {2, {3}}};
  CHECK(count_slot_bound(tree, odd_cycle) == 2);
  const SlotPlan plan = minimise_slots(tree, odd_cycle);
  CHECK(slots_used(plan.circuits) == 3);
  CHECK(plan.lower_bound == 3);
}

TEST_CASE("min-slots reaches the bound of the complement pattern in any order of the flows") {
  const Topology mesh = make_topology("mesh:16x16");
  for (const std::uint32_t step : {1, 37, 101, 255}) {
    SlotDemands demands;
    for (std::uint32_t i = 0; i < 256; ++i) demands.push_back({i * step % 256, {255 - i * step % 256}});
    CHECK(slots_used(minimise_slots(mesh, demands).circuits) == 128 / 16);  // half of them cross the middle each way
  }
}

TEST_CASE("a slot count that is left open lets a request run that comes after one which fills the boards") {
  // Its sender has three circuits through one port.
  const Result result =
      run(line_of_boards, {fabric + "stdm.slots=null", "workload.applications.a.tasks.y.replicas=3",
                           "workload.applications.solo={tasks: {t: {device: fpga, replicas: 4}}}",
                           "workload.requests=[{application: solo, lifetime: 9 s}, {application: a, start: 20 s}]"});
  CHECK(result["placed"] == 2);
  CHECK(result.loaded.scenario.platform.fabrics[0].slots == 3);
}

TEST_CASE("compact and min-hops keep a slice together") {
  const Changes star{"platform.sites.s.nodes.n.count=25", fabric + "topology=mesh:5x5",
                     "workload.applications.a.tasks.y.replicas=4"};
  const auto with = [&](const char* policy) {
    return detours(run(line_of_boards, {star[0], star[1], star[2], std::string("policies.mapping=") + policy}), 0);
  };
  CHECK(with("first-free") == 0 + 1 + 2 + 3);
  CHECK(with("compact") <= 1);
  CHECK(with("min-hops") == 0);
}

TEST_CASE("slices never share a board") {
  for (const char* mapping : {"first-free", "compact", "min-hops"}) {
    const Result result = run_file(
        "scenarios/fic-multitenant.yaml",
        {"workload.requests.count=60", "workload.invocations=null", std::string("policies.mapping=") + mapping});
    REQUIRE(result["departed"] == 60);
    std::map<std::size_t, std::vector<std::pair<double, double>>> held;
    for (std::size_t id = 0; id < 60; ++id) {
      for (const Binding& binding : result.outcome.deployments[id].placement.replicas[0].bindings)
        held[binding.device].emplace_back(result.outcome.requests[id].placed_at, result.outcome.requests[id].ended_at);
    }
    for (auto& [board, spans] : held) {
      std::ranges::sort(spans);
      CHECK(std::ranges::adjacent_find(spans, [](auto a, auto b) { return b.first < a.second; }) == spans.end());
    }
  }
}

TEST_CASE("pipelines of different lengths lie on a pod as unbroken paths") {
  const Result result = run_file(
      "scenarios/catapult-pod.yaml",
      {"workload.invocations={every: 1 ms, count: 50, from: site, start: 1 s}", "workload.requests.every=1 s"});
  for (std::size_t id = 0; id < 7; ++id) CHECK(detours(result, id) == 0);
  CHECK(result["mean_response_time_s"] == near(result["mean_predicted_response_time_s"], 1e-7));
}

TEST_CASE("after any one failure in a full pod every pipeline serves again, in hardware") {
  std::vector<std::string> parts;
  parts.reserve(48 + 96);
  for (int server = 0; server < 48; ++server)
    parts.push_back(fmt::format("pod-0/server-{}{}", server, server % 2 == 0 ? "/fpga" : ""));
  const Topology torus = make_topology("torus:6x8");
  for (const auto& [a, b] : torus.cables()) parts.push_back(fmt::format("pod-0/torus/{}-{}", a, b));
  for (const std::string& part : parts) {
    INFO(part);
    const Result result = run_file("scenarios/catapult-failures.yaml",
                                   {"failures={at: 2.00003 s, parts: " + part + "}",
                                    "workload.invocations={every: 1 s, from: group}", "simulation.duration=6 s"});
    CHECK(result["completed_invocations"] == 6 * 6);
    CHECK(result["fallbacks"] == 0);
  }
}

TEST_CASE("a pipeline takes its spare, then falls back to software, and returns") {
  const Changes two_failures{
      "failures=[{parts: pod-0/server-1/fpga, at: 10.00004 s}, {parts: pod-0/server-2/fpga, at: 20.5 s, repair: 10 s}]",
      "workload.invocations={every: 1 s, start: 2 s}", "simulation.duration=40 s"};
  const Result result = run_file("scenarios/catapult-group.yaml", two_failures);
  REQUIRE(result["completed_invocations"] == 38);
  const auto time_at = [&](std::size_t second) {
    return result.invocations[second - 2].ended - result.invocations[second - 2].arrived;
  };
  CHECK(result["retries"] == 1);
  CHECK(time_at(10) > 1);  // the spare loads for 1 s
  CHECK(time_at(15) < 2e-4);
  CHECK(time_at(25) > 2e-3);
  CHECK(time_at(35) < 2e-4);
  Changes no_retry = two_failures;
  no_retry.emplace_back("workload.applications.ranking.retries=0");
  CHECK(run_file("scenarios/catapult-group.yaml", no_retry)["failed_hardware"] == 1);
  no_retry.emplace_back("failures.0.at=10.00006 s");  // by when the invocation has passed that FPGA
  CHECK(run_file("scenarios/catapult-group.yaml", no_retry)["failed_hardware"] == 0);
}

}  // namespace kumosim::test
