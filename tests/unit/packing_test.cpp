#include "policy/packing/fragmentation.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string pods = R"(
platform:
  sites: {s: {nodes: {n: {count: 2, devices: [{kind: cpu, capacity: 16 cores}, {kind: gpu, count: 2}]}}}}
workload:
  applications:
    pod: {tasks: {host: {device: cpu, needs: 2 cores}, gpu: {device: gpu, with: host}}}
)";

/// Whole GPUs, parts of one, and none, with some cores.
std::string pod_table(std::size_t rows, bool leave) {
  Random random(1, "pods");
  std::string table = "arrival_s,lifetime_s,host.cores,gpu.replicas,gpu.share\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t gpus = random.below(4) == 0 ? random.below(3) : 1;
    const double share = gpus == 1 ? std::array{0.2, 0.3, 0.5, 0.8, 1.0}.at(random.below(5)) : 1;
    table += fmt::format("{},{},{},{},{}\n", row, leave ? std::to_string(1 + random.below(300)) : "",
                         1 + random.below(6), gpus, share);
  }
  return "workload.requests.file=" + scratch_file("pods.csv", table);
}

}  // namespace

TEST_CASE("fragmentation is the free share that typical pods cannot use") {
  const LoadedScenario loaded = load(pods, {R"(workload.requests={count: 10, mix: [
    {weight: 2, tasks: {gpu: {needs: 50%}}}, {weight: 1}, {weight: 1, tasks: {gpu: {replicas: 0}}}]})"});
  const Platform& platform = loaded.scenario.platform;
  const Fragmentation measure(platform, loaded.scenario.workload, {});
  const auto with_free = [&](Amount free_cores, Amount first, Amount second) {
    const auto free = [&](DeviceId device, std::size_t) {
      return device == 0 ? free_cores : device == 1 ? first : second;
    };
    return measure.of(measure.room_of(platform, NodeId(0), free));
  };
  // Halves lose 0.3, whole pods 0.3 too, and pods without a GPU all 1.3.
  CHECK(with_free(4 * whole, 300'000, whole) == near(0.5 * 0.3 + 0.25 * 0.3 + 0.25 * 1.3));
  CHECK(with_free(4 * whole, 300'000, 600'000) == near(0.5 * 0.3 + 0.5 * 0.9));
  CHECK(with_free(1 * whole, whole, whole) == near(2));
}

TEST_CASE("fgd and pack leave room that the stated mix can use, where best-fit takes the fullest GPU") {
  // Beside 0.4 and 0.7 on two GPUs, a pod of 0.2 leaves 0.6 and 0.1, or 0.4 and 0.3. Only the latter holds two more.
  const std::string requests = R"(workload.requests=[{tasks: {gpu: {needs: 40%}}}, {tasks: {gpu: {needs: 70%}}},
    {tasks: {gpu: {needs: 20%}}}, {start: 1 s, count: 1, tasks: {gpu: {needs: 40%}}},
    {start: 2 s, count: 40, tasks: {gpu: {needs: 30%}}}])";
  const auto placed = [&](const std::string& mapping) {
    return run(pods, {requests, "platform.sites.s.nodes.n.count=1", "policies.mapping=" + mapping})["placed"];
  };
  CHECK(placed("best-fit") == 4);
  CHECK(placed("fgd") == 5);
  CHECK(placed("pack") == 5);
}

TEST_CASE("the index of nodes chooses as a scan of them does") {
  // A new ledger has no index.
  for (const std::string mapping : {"first-free", "best-fit", "fgd", "pack"}) {
    const Changes changes{pod_table(400, true), "platform.sites.s.nodes.n.count=40", "policies.mapping=" + mapping};
    const Result result = run(pods, changes);
    const LoadedScenario loaded = load(pods, changes);
    const Scenario& scenario = loaded.scenario;
    const Health health(scenario.platform);
    const Planner planner(scenario.platform, scenario.workload, health, scenario.policies.for_planner());
    for (const Request& request : scenario.workload.requests) {
      Ledger ledger = planner.empty_ledger();
      for (std::size_t earlier = 0; earlier < request.id; ++earlier) {
        if (!result.outcome.requests[earlier].rejection().cause.empty()) continue;
        if (result.outcome.requests[earlier].ended_at <= request.arrival) continue;
        Placement placement = result.outcome.deployments[earlier].placement;
        planner.assess(scenario.workload.requests[earlier], ledger, placement);
        ledger.reserve(placement.claims);
      }
      const Placement scanned = planner.best(request, ledger).placement.value_or(Placement());
      INFO(mapping, " request ", std::size_t{request.id});
      REQUIRE(scanned.replicas == result.outcome.deployments[request.id].placement.replicas);
    }
  }
}

TEST_CASE("a table is cut or inflated to its demand, and a seed shuffles it") {
  const std::string table = "workload.requests.file=" +
                            scratch_file("three.csv", "arrival_s,run_time_s,gpu.share\n5,1,0.5\n6,1,0.5\n8,1,0.5\n");
  CHECK(run(pods, {table, "workload.requests.demand=25%"})["requests"] == 2);
  const Result inflated = run(pods, {table, "workload.requests.demand=150%"});
  CHECK(inflated["requests"] == 12);
  CHECK(inflated["placed"] == 8);
  CHECK(inflated["gpu_allocation"] == near(1));
  check_near(run(pods, {table, "workload.requests.speed_up=2"}).starts_of_requests(), {2.5, 3, 4});

  const auto order = [&](int seed) {
    std::vector<std::size_t> applications;
    const LoadedScenario loaded =
        load(pods, {pod_table(50, false), "workload.requests.shuffle=true", fmt::format("seed={}", seed)});
    for (const Request& request : loaded.scenario.workload.requests) {
      CHECK(request.arrival == static_cast<double>(applications.size()));
      applications.push_back(request.application);
    }
    return applications;
  };
  CHECK(order(1) == order(1));
  CHECK(order(1) != order(2));
  CHECK(std::ranges::is_permutation(order(1), order(2)));
}

}  // namespace kumosim::test
