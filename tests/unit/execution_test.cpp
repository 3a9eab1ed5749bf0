#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string one_gpu = R"(
platform: {sites: {s: {nodes: {n: {devices: {kind: gpu, capacity: 8 GB, sharing: time-shared, price: 30/month}}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 10 s}}, workers: 2}}
  invocations: {every: 3 s, count: 2}
  requests: {count: 1}
)";
const std::string device = "platform.sites.s.nodes.n.devices.";
const std::string app = "workload.applications.a.";

}  // namespace

TEST_CASE("two 10 s jobs that arrive at 0 and 3 s") {
  check_near(run(one_gpu).ends(), {17, 20});
  check_near(run(one_gpu, {device + "sharing=exclusive"}).ends(), {10, 20});
  check_near(run(one_gpu, {device + "sharing=reserved"}).ends(), {17, 20});
  check_near(run(one_gpu, {device + "sharing=reserved", app + "tasks.t.uses=50%"}).ends(), {10, 13});
  check_near(run(one_gpu, {device + "slowdown=50%"}).ends(), {3 + 7 * 3, 27});
  check_near(run(one_gpu, {device + "speed=2"}).ends(), {7, 10});
  check_near(run(one_gpu, {device + "capacity=2 cores"}).ends(), {10, 13});
  check_near(run(one_gpu, {device + "capacity=4 cores", app + "tasks.t.needs=3 cores"}).ends(), {3 + 7 * 1.5, 16.5});
  check_near(
      run(one_gpu, {device + "sharing=reserved", app + "tasks.t.load_time=5 s", "workload.invocations.count=3"}).ends(),
      {25, 25, 35});
}

TEST_CASE("a task without GPU memory dies, unless the lock or admission prevents it") {
  const std::string large = app + "tasks.t.needs=5 GB";
  const Result unlocked = run(one_gpu, {large});
  CHECK(unlocked["failed_out_of_memory"] == 1);
  check_near(unlocked.ends(), {3, 10});
  for (const char* cure : {"sharing=exclusive", "when_full=wait"}) {
    const Result safe = run(one_gpu, {large, device + cure});
    CHECK(safe["failed_invocations"] == 0);
    check_near(safe.ends(), {10, 20});
  }
}

TEST_CASE("the shipped GPU scenarios rank as they should") {
  const auto shipped = [](const char* name) { return run_file(fmt::format("scenarios/gpu-{}.yaml", name)); };
  CHECK(shipped("overlap")["makespan_s"] < shipped("sequential")["makespan_s"]);
  CHECK(shipped("adaptive")["makespan_s"] < shipped("overlap")["makespan_s"]);
  CHECK(shipped("adaptive")["failed_invocations"] == 0);
  CHECK(shipped("unlocked")["failed_out_of_memory"] > 0);
}

TEST_CASE("M/M/1 and M/D/1 mean waits") {
  const Changes queue{app + "workers=1", "workload.invocations={rate: 0.5/s, count: 200000}",
                      app + "tasks.t.time={exponential: 1 s}"};
  CHECK(run(one_gpu, queue)["mean_queue_time_s"] == near(1.0, 0.03));
  CHECK(run(one_gpu, {queue[0], queue[1], app + "tasks.t.time=1 s"})["mean_queue_time_s"] == near(0.5, 0.03));
  // Processor sharing has the mean response time of M/M/1 for any service time.
  CHECK(run(one_gpu, {app + "workers=unlimited", queue[1], app + "tasks.t.time=1 s"})["mean_response_time_s"] ==
        near(2.0, 0.03));
}

TEST_CASE("a full queue turns invocations away") {
  const Result result = run(one_gpu, {app + "workers=1", app + "queue=1", "workload.invocations={count: 5}"});
  CHECK(result["completed_invocations"] == 2);
  CHECK(result["failed_queue_full"] == 3);
}

TEST_CASE("a closed loop waits for its answer and thinks") {
  check_near(run(one_gpu, {"workload.invocations={clients: 1, think: 2 s, count: 3}"}).ends(), {10, 22, 34});
}

TEST_CASE("batches fill or time out") {
  const Changes batched{
      app + "workers=unlimited",
      app + "tasks.t={device: gpu, time: 1 s, concurrency: 1, batch: {size: 3, wait: 4 s, time_per_item: 0.5 s}}",
      "workload.invocations={every: 1 s, count: 4}"};
  check_near(run(one_gpu, batched).ends(), {4, 4, 4, 8});
}

TEST_CASE("a pipeline's throughput is its slowest stage's") {
  const Result result = run(
      one_gpu,
      {device + "count=3", device + "sharing=exclusive", "workload.invocations={count: 100}", app + "workers=unlimited",
       app + "tasks={x: {device: gpu, time: 1 s}, y: {device: gpu, time: 3 s}, z: {device: gpu, time: 2 s}}",
       app + "flows=[{from: x, to: y}, {from: y, to: z}]"});
  CHECK(result["makespan_s"] == near(6 + 99 * 3));
}

TEST_CASE("a graph takes its critical path, through scatter and gather") {
  // Four workers get 1 MB each through one 1 MB/s card, work for 2 s on their quarter, and send 0.5 MB back.
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {count: 6, nic: {bandwidth: 1 MB/s}, devices: {kind: cpu, price: 10/month}}}}}}
workload:
  applications:
    a:
      input: 4 MB
      tasks:
        head: {device: cpu, time: 1 s}
        work: {device: cpu, replicas: 4, time: {per_input: 1 s/MB, plus: 1 s}}
        tail: {device: cpu, time: 3 s}
      flows: [{from: head, to: work, size: {per_input: 100%}}, {from: work, to: tail, size: 2 MB}, {from: head, to: tail}]
  invocations: {count: 1}
  requests: {count: 2}
)");
  check_near(result.ends(), {1 + 4 + 2 + 2 + 3});
  CHECK(result["mean_initial_response_time_s"] == near(12));
  CHECK(result["mean_initial_price_per_month"] == near(60));
  CHECK(result["rejected"] == 1);
}

TEST_CASE("invocations are dispatched among replicas in different tiers") {
  const std::string yaml = R"(
platform: {sites: {cloud: {nodes: {n: {devices: {kind: cpu}}}}, edge: {uplink: {to: cloud, latency: 2.5 s}, nodes: {n: {devices: {kind: cpu}}}}}}
workload:
  applications: {a: {tasks: {t: {device: cpu, time: 1 s}}, flows: {from: source, to: t}, replicas: [edge, cloud]}}
  invocations: {count: 4}
  requests: {source: edge}
)";
  check_near(run(yaml).ends(), {1, 2, 3.5, 7});
  check_near(run(yaml, {app + "dispatch=earliest-finish"}).ends(), {1, 2, 3, 3.5});
  check_near(run(yaml, {app + "dispatch=least-loaded", "workload.invocations.every=2 s"}).ends(), {1, 3, 5, 7});
}

TEST_CASE("many-task applications are reconfigured like the others") {
  const Result result = run(R"(
platform:
  sites:
    cloud: {nodes: {n: {count: 2, devices: {kind: cpu, price: 10/month}}}}
    edge: {uplink: {to: cloud, latency: 1 s}, nodes: {n: {count: 2, devices: {kind: cpu, price: 40/month}}}}
workload:
  applications: {a: {tasks: {x: {device: cpu, time: 2 s}, y: {device: cpu, time: 2 s}}, flows: [{from: source, to: x}, {from: x, to: y}]}}
  requests: {count: 1}
policies: {reconfiguration: satisfaction}
)");
  CHECK(result.site(0) == "cloud");
  CHECK(result["mean_moved_score"] == near(5.0 / 4 + 20.0 / 80));
}

TEST_CASE("two 203 W nodes busy for 3 s use 1,218 J") {
  const Result result =
      run(one_gpu, {"platform.sites.s.nodes.n.count=2", "platform.sites.s.nodes.n.power={idle: 100 W, busy: 203 W}",
                    "platform.sites.s.electricity_price=36/kWh", "platform.sites.s.carbon_intensity=360 g/kWh",
                    app + "tasks.t={device: gpu, time: 3 s, replicas: 2}", "workload.invocations={count: 1}"});
  CHECK(result["energy_j"] == near(1218));
  CHECK(result["electricity_cost"] == near(1218e-5));
  CHECK(result["carbon_g"] == near(1218e-4));
}

TEST_CASE("running twice as long costs twice as much") {
  for (const double days : {15.0, 30.0}) {
    Changes changes{device + "power={idle: 10 W, busy: 110 W}", "workload.invocations={every: 1000 s}",
                    fmt::format("simulation.duration={} d", days)};
    CHECK(run(one_gpu, changes)["total_bill"] == near(days * 0.01));  // it is in use for 10 s in 1,000
    changes.push_back(device + "sharing=reserved");
    const Result result = run(one_gpu, changes);
    CHECK(result["total_bill"] == near(days));
    CHECK(result["energy_j"] == near(days * 86'400 * (10 + 100 * 0.01)));
  }
}

TEST_CASE("a task that fits no device, or a flow with no route, is a counted rejection") {
  const Result too_large = run(one_gpu, {app + "tasks.t.needs=9 GB"});
  CHECK(too_large.outcome.requests[0].rejection().reason == "task t needs a gpu with 9 GB and the platform has none");
  const Result cut_off = run(one_gpu, {"platform.sites.island={}", "workload.requests={source: island, pin: s}"});
  CHECK(cut_off.outcome.requests[0].rejection().cause == "no_route");
}

TEST_CASE("the benchmark workload has SimPy's mean response times") {
  CHECK(run_file("scenarios/bench/edge-requests.yaml", {"simulation.duration=6000 s"})["mean_response_time_s"] ==
        near(5.909, 3e-4));
  CHECK(run_file("scenarios/bench/edge-requests-busy.yaml", {"simulation.duration=400 s"})["mean_response_time_s"] ==
        near(5.994, 1e-3));
}

}  // namespace kumosim::test
