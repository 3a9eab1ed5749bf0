#include "model/offered_load.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string fork_over_one_link = R"(
platform:
  sites:
    cloud: {nodes: {server: {count: 2, devices: [{kind: cpu}]}}}
    home: {uplink: {to: cloud, bandwidth: 10 MB/s}}
workload:
  applications:
    app:
      tasks: {left: {device: cpu, time: 5 s}, right: {device: cpu, time: 1 s}}
      flows: [{from: source, to: left, size: 10 MB}, {from: source, to: right, size: 30 MB}]
      invocations: {count: 1}
  requests: {source: home}
)";

const std::string one_shared_device = R"(
platform: {sites: {lab: {nodes: {box: {devices: [{kind: cpu, capacity: 1 core, sharing: time-shared}]}}}}}
workload:
  applications:
    app: {tasks: {work: {device: cpu, time: 100 ms}}, workers: unlimited, invocations: {rate: 5/s, count: 10}}
  requests: {count: 1}
)";

void check_exact(const Result& result, double seconds) {
  CHECK(result["mean_initial_response_time_s"] == near(seconds));
  CHECK(result["mean_response_time_s"] == near(seconds));
  CHECK(result["estimated_predictions"] == 0);
}

double predicted_for(const Result& result, std::size_t request) {
  return result.outcome.requests[request].initial.response_time;
}

}  // namespace

TEST_CASE("a prediction follows an invocation's own flows through one bottleneck") {
  // Both send at 5 MB/s until the smaller has arrived, at 2 s. Its task ends at 7 s, and the other's at 4 + 1 s.
  check_exact(run(fork_over_one_link), 7);
  // A NIC of 2 MB/s on each server holds both back, and the uplink holds neither.
  check_exact(run(fork_over_one_link, {"platform.sites.cloud.nodes.server.nic={bandwidth: 2 MB/s}"}), 15 + 1);
  // The answer of the first task meets the last 10 MB of the second's input, from 3 s to 5 s.
  check_exact(run(fork_over_one_link,
                  {"platform.sites.home.uplink.duplex=half", "workload.applications.app.tasks.left.time=1 s",
                   "workload.applications.app.flows=[{from: source, to: left, size: 10 MB}, "
                   "{from: source, to: right, size: 30 MB}, {from: left, to: source, size: 10 MB}]"}),
              5 + 1);
}

TEST_CASE("a shared flow is predicted with what reservations leave") {
  // The reserved 1 MB take 0.2 s. The shared 30 MB have the other 5 MB/s.
  check_exact(run(fork_over_one_link, {"workload.applications.app.flows.0.size=1 MB",
                                       "workload.applications.app.flows.0.bandwidth=5 MB/s"}),
              6 + 1);
}

TEST_CASE("a prediction follows an invocation's own tasks on one device") {
  const auto on = [](const std::string& device, const std::string& first_flow) {
    return run(fork_over_one_link, {"platform.sites.cloud.nodes.server={count: 1, devices: [" + device + "]}",
                                    "workload.applications.app.flows.0=" + first_flow});
  };
  // The left task begins at once, and the right one at 3 s.
  const std::string nothing = "{from: source, to: left}";
  check_exact(on("{kind: cpu, sharing: exclusive}", nothing), 5 + 1);
  check_exact(on("{kind: cpu, capacity: 1 core, sharing: time-shared}", nothing), 5 + 1);
  check_exact(on("{kind: cpu, capacity: 2 cores, sharing: time-shared}", nothing), 5);
  // They come at 2 s and 4 s.
  const Result two_bottlenecks = on("{kind: cpu, sharing: exclusive}", "{from: source, to: left, size: 10 MB}");
  CHECK(two_bottlenecks["mean_initial_response_time_s"] == near(2 + 5 + 1));
  CHECK(two_bottlenecks["estimated_predictions"] == 1);
}

TEST_CASE("a lone invocation is predicted to wait for its batch") {
  check_exact(run(one_shared_device, {"workload.applications.app.invocations={count: 1}",
                                      "workload.applications.app.tasks.work.batch={size: 4, wait: 2 s}"}),
              2.1);
}

TEST_CASE("offered load is predicted by the queueing formulas") {
  CHECK(predicted_for(run(one_shared_device), 0) == near(0.1 / (1 - 0.5)));
  // Two cores at half load: a third of the arrivals wait, for 0.1 s on average.
  const Result two_cores =
      run(one_shared_device, {"platform.sites.lab.nodes.box.devices.0.capacity=2 cores", "workload.requests.count=2"});
  CHECK(predicted_for(two_cores, 1) == near(0.1 * 4 / 3));
  CHECK(two_cores["estimated_predictions"] == 2);
  // The link is busy for 2 x 0.4 s each second.
  const Result on_a_link =
      run(fork_over_one_link, {"workload.applications.app.flows=[{from: source, to: left, size: 4 MB}]",
                               "workload.applications.app.invocations={rate: 2/s, count: 2}"});
  CHECK(predicted_for(on_a_link, 0) == near(0.4 / (1 - 0.8) + 5));
}

TEST_CASE("constant gaps wait only for others") {
  const Result result = run(one_shared_device, {"workload.applications.app.invocations={every: 250 ms, count: 10}",
                                                "workload.requests.count=3"});
  CHECK(predicted_for(result, 0) == near(0.1));
  CHECK(predicted_for(result, 1) == near(0.1 / (1 - 0.4)));
  CHECK(result.outcome.requests[2].initial.overload == near(1.2, 1e-6));
  CHECK(result["overloaded_placements"] == 1);
  CHECK(result["mean_initial_satisfaction"] == near((1 + 0.6 + 0) / 3));
}

TEST_CASE("an overloaded candidate meets no time limit, until the load has ended") {
  const Result result = run(one_shared_device, {"workload.requests={count: 3, every: 1 s, max_response_time: 1 h}",
                                                "workload.applications.app.invocations={every: 150 ms, count: 10}"});
  // Each takes two thirds of the core for 1.45 s.
  CHECK(result.starts_of_requests() == std::vector<double>{0, infinity, 2});
}

TEST_CASE("bursts and closed loops count as tenants while they last") {
  const auto second = [](const std::string& invocations) {
    return predicted_for(
        run(one_shared_device, {"workload.applications.app.invocations={" + invocations + "}",
                                "workload.applications.app.workers=1", "workload.requests={count: 2, every: 2 s}"}),
        1);
  };
  CHECK(second("count: 100") == near(0.2));
  CHECK(second("count: 10") == near(0.1));
  CHECK(second("count: 100, clients: 1") == near(0.2));
  CHECK(second("count: 100, clients: 1, think: 300 ms") == near(0.125));
}

TEST_CASE("an invocation's prediction counts tenants that came after its request") {
  const Result result =
      run(one_shared_device,
          {"workload.applications.app.invocations={rate: 2/s, start: 5 s, count: 50}", "workload.requests.count=2"});
  CHECK(predicted_for(result, 0) == near(0.1 / 0.8));
  CHECK(result.invocations.front().predicted == near(0.1 / 0.6));
}

TEST_CASE("Erlang's formula gives the wait on many cores") {
  // With 4 servers and 3 erlangs, 27 of 53 arrivals wait, for one service time on average.
  CHECK(OfferedLoad{0.75}.queueing(0.25).stretch == near(1 + 27.0 / 53));
}

}  // namespace kumosim::test
