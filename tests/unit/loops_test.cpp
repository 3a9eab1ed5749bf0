#include "support.hpp"

namespace kumosim::test {
namespace {

/// Four ranks behind links of 1 MB/s and 0.1 s, so that a message takes its megabytes plus 0.2 s.
const std::string four_ranks = R"(
platform:
  sites:
    hall:
      nodes: {n: {count: 4, nic: {bandwidth: 1 MB/s, latency: 0.1 s}, devices: {kind: gpu, sharing: time-shared}}}
workload:
  applications:
    a:
      tasks: {step: {device: gpu, replicas: per-node, time: 1 s}}
      flows: [{from: step, to: step, size: 4 MB, pattern: ring-all-reduce}]
      retries: 1
  invocations: {count: 1}
  requests: {count: 1}
)";
const std::string job = "workload.applications.a.";
const std::string pattern = job + "flows.0.pattern=";
const std::string rank_count = "platform.sites.hall.nodes.n.count=";

void check_time(Changes changes, double expected) {
  const Result result = run(four_ranks, changes);
  check_near(result.ends(), {expected});
  CHECK(result["mean_predicted_response_time_s"] == near(expected));
  changes.emplace_back("simulation.shortcuts=false");
  check_near(run(four_ranks, changes).ends(), {expected});
}

}  // namespace

TEST_CASE("collectives take their textbook times") {
  check_time({}, 1 + 6 * 1.2);
  check_time({pattern + "all-gather"}, 1 + 3 * 1.2);
  check_time({pattern + "reduce-scatter"}, 1 + 3 * 1.2);
  check_time({pattern + "tree-all-reduce"}, 1 + 4 * 4.2);
  check_time({pattern + "tree-all-reduce", rank_count + "8"}, 1 + 6 * 4.2);
  check_time({pattern + "tree-all-reduce", rank_count + "3"}, 1 + 4 * 4.2);
  check_time({rank_count + "2"}, 1 + 2 * 2.2);
  check_time({rank_count + "1"}, 1);
  check_time({job + "flows.0.bandwidth=0.5 MB/s"}, 1 + 6 * 4.2);
  check_time({"platform.sites.hall.nodes.n.nic=null", rank_count + "300"}, 1);
}

TEST_CASE("a task's collectives follow each other, and its flows wait for them") {
  check_time(
      {job + "flows=[{from: step, to: source, size: 4 MB}, {from: step, to: step, size: 4 MB, pattern: reduce-scatter},"
             " {from: step, to: step, size: 8 MB, pattern: all-gather}]"},
      1 + 3 * 1.2 + 3 * 2.2 + 1.1);
}

TEST_CASE("another task gets the result of a collective") {
  const std::string apart = "platform.sites.hall.nodes.m={count: 4, devices: {kind: cpu}}";
  const std::string then = job + "tasks.then={device: cpu, replicas: 4, time: 1 s}";
  check_time({apart, then, job + "flows.0.to=then"}, 1 + 6 * 1.2 + 4.1 + 1);
  check_time({apart, then, job + "flows.0.to=then", pattern + "reduce-scatter"}, 1 + 3 * 1.2 + 1.1 + 1);
}

TEST_CASE("a ring goes at the pace of its slowest link, from its last rank on") {
  check_time({rank_count + "3",
              "platform.sites.hall.nodes.slow={nic: {bandwidth: 0.5 MB/s, latency: 0.1 s}, "
              "devices: {kind: gpu, sharing: time-shared, speed: 0.25}}"},
             4 + 6 * 2.2);
}

TEST_CASE("a repeat takes its input once, and gives its output once") {
  const std::string flows = job +
                            "flows=[{from: source, to: step, size: 4 MB}, {from: step, to: source, size: 8 MB}, "
                            "{from: step, to: step, size: 4 MB, pattern: ring-all-reduce}]";
  for (const int rounds : {1, 2, 3, 50})
    check_time({flows, job + "repeat=" + std::to_string(rounds)}, 1.1 + rounds * (1 + 6 * 1.2) + 2.1);
}

TEST_CASE("only the named tasks are repeated") {
  const Changes chain{job +
                          "tasks={a: {device: gpu, time: 1 s}, b: {device: gpu, time: 2 s}, c: {device: gpu, time: 4 "
                          "s}, d: {device: gpu, time: 8 s}}",
                      job + "flows=[{from: a, to: b}, {from: b, to: c}, {from: c, to: d}]", rank_count + "1"};
  const auto repeating = [&](const std::string& repeat) {
    Changes changes = chain;
    changes.push_back(job + "repeat=" + repeat);
    return changes;
  };
  check_time(repeating("{tasks: [b, c], times: 10}"), 1 + 60 + 8);
  check_time(repeating("[{tasks: [c, d], times: 2}, {tasks: a, times: 5}]"), 5 + 2 + 24);
  check_mentions(error_of(four_ranks, repeating("{tasks: [a, c], times: 2}")), "cannot come back");
  check_mentions(error_of(four_ranks, repeating("[{tasks: a, times: 2}, {times: 2}]")), "in a repeat already");
  check_mentions(error_of(four_ranks, repeating("{tasks: e, times: 2}")), "unknown task");
}

TEST_CASE("each round draws its own times, and waits for its slowest rank") {
  // The largest of four uniform draws has the mean 4/5 and the variance 2/75.
  const Result result =
      run(four_ranks, {job + "tasks.step.time={uniform: [0 s, 1 s]}", job + "flows=[]", job + "repeat=4000"});
  CHECK(std::abs(result["makespan_s"] - 3200) < 4 * std::sqrt(4000 * 2 / 75.0));
}

TEST_CASE("a failure between two rounds or messages starts the invocation again") {
  const std::string failure = "failures={parts: hall/n-2/gpu, repair: 1 s, at: ";
  check_near(run(four_ranks, {failure + "4.1 s}"}).ends(), {5.1 + 8.2});
  // Rank 1 has nothing to do while the upper level of the tree works, from 5.2 s to 13.6 s.
  check_near(
      run(four_ranks, {"failures={parts: hall/n-1/gpu, repair: 1 s, at: 6 s}", pattern + "tree-all-reduce"}).ends(),
      {7 + 17.8});
  // The fast ranks have ended their round, and hold what the next needs.
  const Changes uneven{rank_count + "3",
                       "platform.sites.hall.nodes.slow={devices: {kind: gpu, sharing: time-shared, speed: 0.25}}",
                       job + "flows=[]", job + "repeat=2", failure + "2 s}"};
  check_near(run(four_ranks, uneven).ends(), {3 + 8});
}

TEST_CASE("bad collectives are refused") {
  check_mentions(error_of(four_ranks, {job + "flows.0.to=source"}), "needs a task at both ends");
  check_mentions(error_of(four_ranks, {job + "tasks.then={device: gpu}", job + "flows.0.to=then"}), "not 4 and 1");
  check_mentions(error_of(four_ranks, {job + "tasks.step.replicas=10001"}), "limit of 10000 replicas");
  check_mentions(error_of(four_ranks, {pattern + "all-to-all"}), "form a cycle");
}

}  // namespace kumosim::test
