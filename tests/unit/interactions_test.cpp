#include "analysis/hindsight.hpp"
#include "support.hpp"

// Queues, migrations, failures, fallbacks and spares, where they meet.
namespace kumosim::test {

TEST_CASE("failures go on while requests wait for a repair") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {devices: [{kind: gpu}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu}}}}
  requests: {count: 1000, lifetime: 10 s}
policies: {queue: fcfs}
failures: [{parts: s/n/gpu, mtbf: 100 s, repair: 20 s}]
)");
  CHECK(result["failures"] == near(100, 0.3));
  CHECK(result["placed"] == 1000);
}

TEST_CASE("tasks are mapped round a network card that is down") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {count: 8, nic: {bandwidth: 1 Gbps}, devices: [{kind: gpu}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu}, u: {device: gpu}}, flows: [{from: t, to: u, size: 1 kB}]}}
  requests: {count: 3, every: 10 s}
failures: [{parts: s/n-0/nic, at: 5 s}]
)");
  CHECK(result["placed"] == 3);
  CHECK(result["lost"] == 0);
}

TEST_CASE("tasks are mapped round a network card that is full") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {count: 8, nic: {bandwidth: 10 Mbps}, devices: [{kind: gpu, capacity: 16 GB}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, needs: 1 GB}, u: {device: gpu, needs: 1 GB}}, flows: [{from: source, to: t, size: 1 kB, bandwidth: 10 Mbps}]}}
  requests: {count: 3}
)");
  CHECK(result["placed"] == 3);
}

TEST_CASE("a closed loop waits for a repair") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {devices: [{kind: gpu}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 1 s}}, invocations: {clients: 1, count: 100}}}
  requests: {lifetime: until-done}
failures: [{parts: s/n/gpu, at: 5.5 s, repair: 1 s}]
)");
  CHECK(result["invocations"] == 100);
  CHECK(result["departed"] == 1);
}

TEST_CASE("a closed loop whose origin is cut off waits too") {
  const Result result = run(R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: [{kind: gpu}]}}}
    u: {uplink: {to: cloud, bandwidth: 10 Mbps}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 1 kB}], invocations: {clients: 1, for: 20 s, from: u}}}
  requests: {source: cloud}
failures: [{parts: u/uplink, at: 5.5 s, repair: 1 s}]
)");
  CHECK(result["completed_invocations"] == 5 + 1 + 14);
}

TEST_CASE("backfilling protects the first that waits during a migration") {
  const Result result = run(R"(
platform:
  sites:
    c: {nodes: {n: {devices: [{kind: gpu, model: C, capacity: 4 GB}]}}}
    u: {uplink: {to: c, bandwidth: 8 Mbps}, nodes: {n: {devices: [{kind: gpu, model: U, capacity: 8 GB, speed: 2}]}}}
workload:
  applications:
    mover: {state: 5 MB, tasks: {t: {device: gpu, needs: 4 GB, time: 1 s}}}
    whole: {tasks: {t: {device: gpu, models: U, needs: 8 GB}}}
    half: {tasks: {t: {device: gpu, models: U, needs: 4 GB}}}
  requests:
    - {application: mover, source: u, lifetime: 20 s}
    - {application: whole, source: u, start: 2 s, lifetime: 10 s}
    - {application: half, source: u, start: 3 s, lifetime: 1000 s}
policies: {placement: cloud-first, queue: easy, reconfiguration: {name: satisfaction, period: 1 s}}
)");
  CHECK(result.starts_of_requests()[1] == 20);
}

TEST_CASE("a round leaves booked room alone") {
  const Result result = run(R"(
platform:
  sites:
    s: {nodes: {fast: {devices: [{kind: gpu, model: F, capacity: 8 GB, speed: 2}]}, slow: {devices: [{kind: gpu, model: S, capacity: 4 GB}]}}}
workload:
  applications:
    half: {tasks: {t: {device: gpu, needs: 4 GB, time: 1 s}}}
    whole: {tasks: {t: {device: gpu, needs: 8 GB, time: 1 s}}}
  requests:
    - {application: half, lifetime: 5 s}
    - {application: half, lifetime: 10 s}
    - {application: half, lifetime: 1000 s}
    - {application: whole, start: 1 s, lifetime: 10 s}
policies: {queue: conservative, reconfiguration: {name: satisfaction, when: departure}}
)");
  CHECK(result.starts_of_requests()[3] == 10);
}

TEST_CASE("a booking follows a source that moves") {
  const Result result = run(R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: [{kind: gpu}]}}}
    near: {uplink: {to: cloud, bandwidth: 10 Mbps, latency: 1 ms}}
    far: {uplink: {to: cloud, bandwidth: 10 Mbps, latency: 500 ms}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 1 kB, bandwidth: 5 Mbps}], invocations: {count: 1}}}
  requests: {count: 2, lifetime: 10 s, source: near}
  source_moves: [{at: 5 s, from: near, to: far}]
policies: {queue: easy}
)");
  check_near(result.ends(), {1.0026, 11.5016});
}

TEST_CASE("a request that starts as its fallback becomes what was asked for") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {devices: [{kind: gpu}, {kind: cpu}]}}}}}
workload:
  applications:
    big: {tasks: {t: {device: gpu, time: 1 s}}, fallback: small}
    small: {tasks: {t: {device: cpu, time: 9 s}}}
  requests: [{application: big, lifetime: 5 s}, {application: big, start: 1 s}]
simulation: {duration: 100 s}
)");
  CHECK(result["mean_final_response_time_s"] == 1);
}

TEST_CASE("a deployment can leave its fallback into the room that this holds") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {count: 2, devices: [{kind: gpu}]}}}}}
workload:
  applications:
    big: {tasks: {t: {device: gpu, replicas: 2, time: 1 s}}, fallback: small}
    small: {tasks: {t: {device: gpu, time: 9 s}}}
  requests: {application: big}
failures: [{parts: s/n-0, at: 5 s, repair: 1 s}]
simulation: {duration: 100 s}
)");
  CHECK(result["mean_final_response_time_s"] == 1);
}

TEST_CASE("room that a fallback leaves is offered to those that are down") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {g: {devices: [{kind: gpu}]}, c: {count: 2, devices: [{kind: cpu}]}}}}}
workload:
  applications:
    big: {tasks: {t: {device: gpu, time: 1 s}}, fallback: small}
    small: {tasks: {t: {device: cpu, time: 9 s}}}
  requests: [{application: small}, {application: big, start: 1 s}]
failures: [{parts: s/g, at: 5 s, repair: 10 s}, {parts: s/c-0, at: 7 s}]
simulation: {duration: 100 s}
)");
  CHECK(result["lost"] == 0);
  CHECK(result.accounts[0].time_down == near(15 - 7));
}

TEST_CASE("a stage keeps its concurrency through a repair") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {count: 2, devices: [{kind: fpga}]}}}}}
workload:
  applications: {a: {workers: unlimited, tasks: {t: {device: fpga, time: 1 s, concurrency: 1}, sp: {device: fpga, spare: true}}, invocations: {every: 0.1 s, count: 100}}}
  requests: {count: 1}
failures: [{parts: s/n-1, at: 5 s}]
)");
  CHECK(result["makespan_s"] == near(100));
}

TEST_CASE("a new spare does not cut the reload short") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {count: 3, devices: [{kind: fpga, load_time: 10 s}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: fpga, time: 1 ms}, sp: {device: fpga, spare: true}}, invocations: {every: 1 s, start: 20 s, count: 30}}}
  requests: {count: 1}
failures: [{parts: s/n-0, at: 30.5 s, repair: 1 s}]
)");
  CHECK(result["max_response_time_s"] == near(9.501));
}

TEST_CASE("a used spare is replaced at once") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {count: 3, devices: [{kind: fpga, load_time: 10 s}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: fpga, time: 1 ms}, sp: {device: fpga, spare: true}}, invocations: {every: 1 s, start: 20 s, count: 30}}}
  requests: {count: 1}
failures: [{parts: s/n-0, at: 30.5 s}]
)");
  CHECK(result.outcome.deployments[0].placement.replicas[0].bindings[1].device.valid());
}

TEST_CASE("a task does not take a spare at another site") {
  const Result result = run(R"(
platform:
  sites:
    cloud: {nodes: {n: {count: 4, devices: [{kind: gpu}]}}}
    u: {uplink: {to: cloud, bandwidth: 10 Mbps}, nodes: {n: {count: 2, devices: [{kind: gpu}]}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, at: source}, v: {device: gpu, at: cloud}, sp: {device: gpu, at: cloud, spare: true}}}}
  requests: {source: u}
failures: [{parts: u/n-0, at: 5 s}]
simulation: {duration: 100 s}
)");
  CHECK(name_of(result.loaded.scenario.platform,
                result.outcome.deployments[0].placement.replicas[0].bindings[0].device) == "u/n-1/gpu-0");
}

TEST_CASE("a deployment follows its source over a link that it has reserved itself") {
  const Result result = run(R"(
platform:
  sites:
    cloud: {}
    edge: {count: 2, uplink: {to: cloud, bandwidth: 100 Mbps, latency: 500 ms}, nodes: {n: {devices: [{kind: gpu}]}}}
    u: {count: 2, uplink: {to: edge, bandwidth: 10 Mbps}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 1 kB, bandwidth: 6 Mbps}]}}
  requests: {source: u-0, max_response_time: 1.5 s}
  source_moves: [{at: 5 s, from: u-0, to: u-1}]
simulation: {duration: 100 s}
)");
  CHECK(result.site(0) == "edge-1");
}

TEST_CASE("a task that must be at the source moves with it") {
  const Result result = run(R"(
platform:
  sites:
    cloud: {}
    u: {count: 2, uplink: {to: cloud, bandwidth: 10 Mbps, latency: 100 ms}, nodes: {n: {devices: [{kind: cpu}]}}}
workload:
  applications: {a: {tasks: {t: {device: cpu, at: source, time: 1 s}}, flows: [{from: source, to: t, size: 1 kB}]}}
  requests: {source: u-0}
  source_moves: [{at: 5 s, from: u-0, to: u-1}]
simulation: {duration: 100 s}
)");
  CHECK(result.site(0) == "u-1");
}

TEST_CASE("an invocation fails with its device even after its deployment has left") {
  const Result result = run(R"(
platform: {sites: {s: {nodes: {n: {devices: [{kind: gpu}]}}}}}
workload:
  applications: {a: {tasks: {t: {device: gpu, time: 100 s}}, invocations: {count: 1}}}
  requests: {lifetime: 5 s}
failures: [{parts: s/n, at: 10 s}]
)");
  CHECK(result["failed_hardware"] == 1);
}

TEST_CASE("a failure elsewhere does not change the cause of a lack of bandwidth") {
  const Result result = run(R"(
platform:
  sites:
    cloud: {nodes: {n: {devices: [{kind: gpu}]}, idle: {devices: [{kind: cpu}]}}}
    u: {uplink: {to: cloud, bandwidth: 10 Mbps}}
workload:
  applications:
    a: {retries: 3, tasks: {t: {device: gpu, needs: 50%}}, flows: [{from: source, to: t, size: 1 kB}], invocations: {start: 5 s, every: 1 s, count: 5}}
    books-the-link: {tasks: {t: {device: gpu, needs: 50%}}, flows: [{from: source, to: t, bandwidth: 10 Mbps}]}
  requests: [{application: a, source: u}, {application: books-the-link, source: u, start: 1 s}]
failures: [{parts: cloud/idle, at: 2 s}]
)");
  CHECK(result["failed_no_bandwidth"] == 5);
}

TEST_CASE("make-room and hindsight use parallel links") {
  const Result result = run(R"(
platform:
  sites:
    u: {nodes: {n: {devices: [{kind: gpu, model: L}]}}}
    c: {nodes: {n: {count: 4, devices: [{kind: gpu, model: C, speed: 0.5}]}}}
  links: [{from: u, to: c, bandwidth: 10 Mbps}, {from: u, to: c, bandwidth: 10 Mbps}]
workload:
  applications:
    a: {tasks: {t: {device: gpu, time: 1 s}}, flows: [{from: source, to: t, size: 1 kB, bandwidth: 10 Mbps}]}
    far: {tasks: {t: {device: gpu, models: C, time: 1 s}}, flows: [{from: source, to: t, size: 1 kB, bandwidth: 10 Mbps}]}
    loc: {tasks: {t: {device: gpu, models: L, time: 1 s}}}
  requests: [{application: a, source: u}, {application: far, source: u, start: 1 s}, {application: loc, source: u, start: 2 s}]
policies: {placement: make-room}
)");
  CHECK(result["placed"] == 3);
  CHECK(most_admissible(result.loaded.scenario) == 3);
}

}  // namespace kumosim::test
