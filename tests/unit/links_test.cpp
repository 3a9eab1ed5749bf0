#include "support.hpp"

namespace kumosim::test {
namespace {

/// Two senders, each of which uploads 1 MB once.
const std::string two_senders = R"(
platform:
  sites:
    top: {nodes: {n: {devices: {kind: cpu, sharing: time-shared}}}}
    hub: {uplink: {to: top}}
    near: {uplink: {to: hub, bandwidth: 1 MB/s}}
    far: {uplink: {to: hub, bandwidth: 1 MB/s}}
workload:
  applications:
    a: {tasks: {t: {device: cpu}}, flows: {from: source, to: t, size: 1 MB}, workers: unlimited}
    b: {tasks: {t: {device: cpu}}, flows: {from: source, to: t, size: 1 MB}}
  invocations: {count: 1}
  requests: [{application: a, source: near}, {application: b, source: far}]
)";
const std::string only_near = "workload.requests={application: a, source: near}";
const std::string over_tcp = "simulation.network=tcp";
const std::string near_link = "platform.sites.near.uplink.";
const std::string far_link = "platform.sites.far.uplink.";
const std::string hub_link = "platform.sites.hub.uplink.";
const std::string flow_of_a = "workload.applications.a.flows.";
const Changes two_stations{near_link + "wifi=true", near_link + "bandwidth=4 MB/s", far_link + "wifi=true"};

Changes with(Changes changes, const Changes& more) {
  changes.insert(changes.end(), more.begin(), more.end());
  return changes;
}

/// Checks when the invocations end, with and without shortcuts.
void check_ends(const Changes& changes, const std::vector<double>& expected) {
  check_near(run(two_senders, changes).ends(), expected);
  check_near(run(two_senders, with(changes, {"simulation.shortcuts=false"})).ends(), expected);
}

void check_lone_time(const Changes& changes, double expected) {
  check_ends(with(changes, {only_near}), {expected});
  CHECK(run(two_senders, with(changes, {only_near}))["mean_predicted_response_time_s"] == near(expected));
}

}  // namespace

TEST_CASE("a lone transfer over TCP pays for slow start, headers, its acknowledgements and its window") {
  check_lone_time({over_tcp, near_link + "latency=10 ms"}, 0.1301 + 1 / 0.97);
  check_lone_time({over_tcp, near_link + "latency=10 ms", near_link + "duplex=half"}, 0.1301 + 1.05 / 0.97);
  // A window of 4 MiB each round trip of 8 s.
  check_lone_time({over_tcp, hub_link + "latency=4 s"}, 52.04 + 1e6 / 524'288 / 0.97);
  check_lone_time({over_tcp, hub_link + "latency=4 s", near_link + "bandwidth=null"}, 52.04 + 1e6 / 524'288 / 0.97);
  check_lone_time({over_tcp, near_link + "latency=10 ms", flow_of_a + "size=0 B"}, 0.1301);
  check_lone_time({over_tcp, near_link + "latency=10 ms", flow_of_a + "bandwidth=0.5 MB/s"}, 2.01);
}

TEST_CASE("over TCP the nearer sender gets more") {
  // Their penalties are the latencies plus 20,537 bytes at 1 MB/s, twice: 0.1 s and 0.3 s. The far one connects first.
  const Changes apart{over_tcp, hub_link + "bandwidth=1 MB/s", near_link + "latency=58.926 ms",
                      far_link + "latency=258.926 ms",
                      "workload.applications.a.invocations={count: 1, start: 2.602 s}"};
  const double connected = 13.01 * 0.258926;
  check_ends(apart, {connected + 1 / 0.75 / 0.97, connected + 2 / 0.97});
}

TEST_CASE("stations of a Wi-Fi cell share air time, at equal throughput") {
  // A byte of each takes 1/4 + 1 microseconds.
  check_ends(two_stations, {1.25, 1.25});
  check_lone_time(two_stations, 0.25);
  check_ends(with(two_stations, {far_link + "wifi=upstairs"}), {0.25, 1});
  check_ends(with(two_stations, {"workload.applications.b.flows={from: t, to: source, size: 1 MB}"}), {1.25, 1.25});
  check_ends(with(two_stations, {over_tcp}), {1.25 * 1.05 / 0.97, 1.25 * 1.05 / 0.97});
  // Half is sent by 0.625 s, and the rest at 1/4 + 1/4 microseconds.
  check_ends(with(two_stations, {far_link + "trace=[{at: 0.625 s, bandwidth: 4 MB/s}]"}), {0.875, 0.875});
}

TEST_CASE("data between two stations takes the air twice") {
  check_lone_time(with(two_stations, {"platform.sites.far.nodes={n: {devices: {kind: cpu}}}",
                                      "platform.sites.top.nodes=null", "policies.reach=any"}),
                  1.25);
}

TEST_CASE("a reservation on Wi-Fi holds air time") {
  // 3 of the near station's 4 MB/s leave a quarter of the air.
  const Changes reserving = with(two_stations, {flow_of_a + "bandwidth=3 MB/s"});
  check_ends(reserving, {1 / 3.0, 4});
  check_ends(with(reserving, {near_link + "trace=[{at: 0 s, bandwidth: 1 MB/s}]"}), {4 / 3.0, 4});
  CHECK(run(two_senders, with(reserving, {"workload.applications.b.flows.bandwidth=0.25 MB/s"}))["placed"] == 2);
  CHECK(run(two_senders, with(reserving, {"workload.applications.b.flows.bandwidth=0.3 MB/s"}))["placed"] == 1);
}

TEST_CASE("Wi-Fi is refused where it is not the first or last hop") {
  check_mentions(error_of(two_senders, {hub_link + "wifi=true", hub_link + "bandwidth=1 MB/s"}),
                 "\"hub\" is a Wi-Fi station");
  check_mentions(error_of(two_senders, {hub_link + "wifi=true"}), "needs a bandwidth");
}

TEST_CASE("a fat pipe bounds each transfer alone") {
  const Changes pipe{hub_link + "bandwidth=0.5 MB/s", hub_link + "fat_pipe=true"};
  check_ends(pipe, {2, 2});
  check_ends(with(pipe, {"workload.applications.a.invocations={count: 4}"}), {2, 4, 4, 4, 4});
  check_ends(with(pipe, {"workload.applications.a.invocations={count: 2}", near_link + "bandwidth=null"}), {2, 2, 2});
}

TEST_CASE("under TCP links of a byte a second are shared like any others") {
  const Changes slow{over_tcp, hub_link + "bandwidth=1 B/s", hub_link + "latency=1 us", near_link + "bandwidth=null",
                     far_link + "bandwidth=0.125 B/s"};
  // Their weights are 1 and 1 / 9, so the far one has a tenth until the near one ends, and then its own link's rate.
  const double near_ends = 1e6 / 0.9;
  const double far_ends = near_ends + (1e6 - 0.1 * near_ends) / 0.125;
  check_ends(slow, {near_ends / 0.97, far_ends / 0.97});
}

TEST_CASE("a reserved flow that cuts through takes its time once") {
  const Changes reserving{hub_link + "bandwidth=1 MB/s", hub_link + "latency=1 s", flow_of_a + "bandwidth=0.5 MB/s"};
  const Changes cutting = with(reserving, {flow_of_a + "forwarding=cut-through"});
  check_lone_time(reserving, 5);
  check_lone_time(cutting, 3);
  check_ends(with(cutting, {only_near, "workload.invocations.count=2"}), {3, 5});
  // Its second link halves the rate for the second half.
  check_ends(with(cutting, {only_near, hub_link + "trace=[{at: 1 s, bandwidth: 0.25 MB/s}]"}), {4});
  check_mentions(error_of(two_senders, {flow_of_a + "forwarding=cut-through"}), "a flow with a bandwidth");
}

}  // namespace kumosim::test
