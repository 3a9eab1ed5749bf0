#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string one_host = R"(
platform: {sites: {s: {nodes: {n: {devices: {kind: cpu, capacity: 4 cores}}}}}}
workload: {applications: {a: {tasks: {t: {device: cpu}}}}}
policies: {queue: fcfs}
)";

Result run_requests(const std::string& requests, Changes changes = {}) {
  changes.push_back("workload.requests=" + requests);
  return run(one_host, changes);
}

double end_of(const Result& result, std::size_t request) { return result.outcome.requests[request].ended_at; }

}  // namespace

TEST_CASE("a job takes the faster device, and goes at the pace of its slowest") {
  const std::string hosts =
      "platform.sites.s.nodes={slow: {devices: {kind: cpu}}, fast: {devices: {kind: cpu, speed: 4}}}";
  const Result two = run_requests("{count: 2, run_time: 100 s}", {hosts});
  CHECK(end_of(two, 0) == near(25));
  CHECK(end_of(two, 1) == near(100));
  CHECK(two["mean_satisfaction"] == near((1 + 0.25) / 2));
  const Result wide = run_requests("{run_time: 100 s, tasks: {t: {replicas: 2}}}", {hosts});
  CHECK(end_of(wide, 0) == near(100));
  CHECK(wide["cpu_utilisation"] == near(1));
}

TEST_CASE("after a failure a job resumes from its last checkpoint, with or without a queue") {
  for (const char* queue : {"reject", "fcfs", "easy", "conservative"}) {
    const Result result =
        run_requests("{run_time: 100 s, checkpoint: 30 s}",
                     {"failures=[{parts: s/n, at: 70 s, repair: 10 s}]", std::string("policies.queue=") + queue});
    CHECK(end_of(result, 0) == near(80 + 40));
    CHECK(result["lost_work_s"] == near(10));
    CHECK(result["mean_wait_s"] == near(10));
    CHECK(result["mean_slowdown"] == near(1.2));
  }
}

TEST_CASE("a job that outlasts its estimate continues, or is killed") {
  const std::string requests = "[{run_time: 100 s, estimate: 40 s, overrun: %}, {run_time: 5 s}]";
  const auto with = [&](const char* overrun) {
    return run_requests(std::string(requests).replace(requests.find('%'), 1, overrun));
  };
  check_near(with("continues").starts_of_requests(), {0, 100});
  const Result killed = with("killed");
  check_near(killed.starts_of_requests(), {0, 40});
  CHECK(killed["killed"] == 1);
  CHECK(killed["lost_work_s"] == near(40));
}

TEST_CASE("each order puts its own first") {
  const std::string requests = R"([{run_time: 10 s, user: ann}, {start: 1 s, run_time: 4 s, user: ann},
    {start: 2 s, run_time: 3 s, user: ann, priority: 2}, {start: 3 s, run_time: 2 s, user: ann, priority: -1},
    {start: 4 s, run_time: 5 s, user: bo}])";
  for (const char* queue : {"fcfs", "easy", "conservative"}) {
    const auto starts = [&](const std::string& order) {
      return run_requests(requests, {std::string("policies.queue=") + queue, "policies.queue_order=" + order})
          .starts_of_requests();
    };
    check_near(starts("arrival"), {0, 10, 14, 17, 19});
    check_near(starts("priority"), {0, 13, 10, 22, 17});
    check_near(starts("shortest-first"), {0, 15, 12, 10, 19});
    check_near(starts("fair-share"), {0, 15, 19, 22, 10});
  }
}

TEST_CASE("requests of one instant all join the queue before any starts") {
  const Result result = run_requests("[{run_time: 9 s}, {run_time: 1 s}]", {"policies.queue_order=shortest-first"});
  check_near(result.starts_of_requests(), {1, 0});
}

TEST_CASE("pre-emption takes the lowest priority, and nobody whom it can do without") {
  // The newcomer needs two cores. The lowest job has one, which is not enough; with the next one's two it is not
  // needed.
  const std::string requests = R"([{run_time: 100 s, priority: 0, tasks: {t: {needs: 1 core}}},
    {run_time: 100 s, priority: 1, tasks: {t: {needs: 2 cores}}}, {run_time: 100 s, priority: 5, tasks: {t: {needs: 1 core}}},
    {start: 30 s, run_time: 10 s, priority: 5, tasks: {t: {needs: 2 cores}}}])";
  for (const char* queue : {"reject", "fcfs", "easy", "conservative"}) {
    const Result dropped = run_requests(requests, {std::string("policies.queue=") + queue, "policies.preemption=drop"});
    CHECK(dropped["lost"] == 1);
    CHECK(dropped["lost_work_s"] == near(30));
    check_near({end_of(dropped, 0), end_of(dropped, 1), end_of(dropped, 3)}, {100, 30, 40});
    const Result requeued =
        run_requests(requests, {std::string("policies.queue=") + queue, "policies.preemption=requeue"});
    CHECK(requeued["preempted"] == 1);
    CHECK(end_of(requeued, 1) == near(140));
  }
}

TEST_CASE("a lease that is dropped is invoked no more") {
  const Result result = run_requests("[{lifetime: 100 s}, {start: 10.5 s, run_time: 5 s, priority: 1}]",
                                     {"policies.preemption=drop", "workload.invocations={every: 1 s}"});
  CHECK(result["invocations"] == 11);
  CHECK(result["simulated_time_s"] == near(15.5));
}

TEST_CASE("bad keys and cells of jobs are named") {
  check_mentions(error_of(one_host, {"workload.requests={priority: high}"}), "is not a number");
  check_mentions(error_of(one_host, {"workload.requests={run_time: 1 s, lifetime: 1 s}"}),
                 "either lifetime or run_time");
  const std::string table = scratch_file("bad.csv", "arrival_s,run_time_s,priority\n0,1,-2\n0,1,high\n");
  check_mentions(error_of(one_host, {"workload.requests.file=" + table}), "bad.csv:3:3");
  const std::string summed = scratch_file("summed.csv", "id,arrival_s,run_time_s\na,1,2\nTotal,1,2\n");
  check_mentions(error_of(one_host, {"workload.requests.file=" + summed}), "a row of totals");
}

}  // namespace kumosim::test
