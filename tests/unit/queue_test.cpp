#include "support.hpp"

namespace kumosim::test {
namespace {

struct Job {
  double arrival;
  double lifetime;
  double estimate;
  std::size_t size;
};

const std::string cores_platform = R"(
platform: {sites: {s: {nodes: {n: {devices: {kind: cpu, capacity: 8 cores}}}}}}
workload: {applications: {a: {tasks: {t: {device: cpu}}}}}
)";

/// Each job broadcasts round its boards and back, over one slot, so that circuits run out before boards do.
const std::string ring_platform = R"(
platform:
  sites:
    s:
      nodes: {n: {count: 16, devices: {kind: fpga}}}
      fabrics: {f: {topology: "ring:16", members: n, cable: {bandwidth: 1 Gbps}, stdm: {slots: 1}}}
workload:
  applications:
    a:
      tasks: {head: {device: fpga}, t: {device: fpga}, tail: {device: fpga}}
      flows: [{from: head, to: t, pattern: broadcast}, {from: tail, to: head}]
)";

Result run_jobs(const std::string& platform, const std::vector<Job>& jobs, const std::string& policy) {
  std::string table =
      fmt::format("arrival_s,lifetime_s,estimate_s,t.{}\n", platform == cores_platform ? "cores" : "replicas");
  for (const Job& job : jobs) table += fmt::format("{},{},{},{}\n", job.arrival, job.lifetime, job.estimate, job.size);
  return run(platform, {"workload.requests.file=" + scratch_file("jobs.csv", table), "policies.queue=" + policy});
}

std::vector<Job> random_jobs(Random random, double overestimate) {
  std::vector<Job> jobs;
  for (double time = 0; jobs.size() < 24; time += static_cast<double>(random.below(5))) {
    const auto lifetime = static_cast<double>(1 + random.below(30));
    jobs.push_back(
        {time, lifetime, lifetime + std::floor(overestimate * random.uniform() * lifetime), 1 + random.below(7)});
  }
  return jobs;
}

}  // namespace

TEST_CASE("the four queue policies on one hand-worked case") {
  const std::vector<Job> jobs{{0, 10, 10, 6}, {1, 10, 10, 4}, {2, 10, 10, 8}, {3, 30, 30, 2}, {4, 5, 5, 2}};
  check_near(run_jobs(cores_platform, jobs, "fcfs").starts_of_requests(), {0, 10, 20, 30, 30});
  // EASY protects only the head, so the long narrow job passes and delays the wide one.
  check_near(run_jobs(cores_platform, jobs, "easy").starts_of_requests(), {0, 10, 33, 3, 10});
  check_near(run_jobs(cores_platform, jobs, "conservative").starts_of_requests(), {0, 10, 20, 30, 4});
  CHECK(run_jobs(cores_platform, jobs, "reject")["rejected"] == 3);
  const Result fcfs = run_jobs(cores_platform, jobs, "fcfs");
  CHECK(fcfs["mean_wait_s"] == near((9 + 18 + 27 + 26) / 5.0));
  CHECK(fcfs["mean_slowdown"] == near((1 + 1.9 + 2.8 + 1.9 + 6.2) / 5));
}

TEST_CASE("backfilling keeps its promise, for cores and for boards and circuits") {
  int passes = 0;
  for (const std::string& platform : {cores_platform, ring_platform}) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
      const std::vector<Job> jobs = random_jobs(Random(seed, "jobs"), 0);
      for (const std::string policy : {"easy", "conservative"}) {
        const std::vector<double> starts = run_jobs(platform, jobs, policy).starts_of_requests();
        passes += std::ranges::is_sorted(starts) ? 0 : 1;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
          // EASY promises only to a job that is first in the queue from its arrival on.
          const bool is_first = std::all_of(starts.begin(), starts.begin() + static_cast<std::ptrdiff_t>(i),
                                            [&](double start) { return start <= jobs[i].arrival; });
          if (policy == "easy" && !is_first) continue;
          INFO(policy, " seed ", seed, " job ", i);
          const std::vector<Job> without_later(jobs.begin(), jobs.begin() + static_cast<std::ptrdiff_t>(i) + 1);
          CHECK(starts[i] <= run_jobs(platform, without_later, policy).starts_of_requests()[i]);
        }
      }
    }
  }
  CHECK(passes > 30);
}

TEST_CASE("with wrong estimates every job still runs, and all is released") {
  for (const std::string& platform : {cores_platform, ring_platform}) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      for (const char* policy : {"fcfs", "easy", "conservative", "{name: conservative, depth: 3}"}) {
        const Result result = run_jobs(platform, random_jobs(Random(seed, "jobs"), seed % 2 == 0 ? 2 : -0.9), policy);
        CHECK(result["departed"] == 24);
      }
    }
  }
}

TEST_CASE("a job that can never fit is rejected at once, and one of no length still runs") {
  const Result result = run_jobs(ring_platform, {{0, 5, 5, 15}, {1, 0, 0, 14}, {1, 1, 1, 1}}, "fcfs");
  check_mentions(result.outcome.requests[0].rejection().reason,
                 "its 17 tasks do not fit the fpga devices even when all are free");
  CHECK(result["departed"] == 2);
}

TEST_CASE("blocking agrees with Erlang B") {
  double blocking = 1;
  for (int servers = 1; servers <= 8; ++servers) blocking = 6 * blocking / (servers + 6 * blocking);
  const Result result = run(
      cores_platform,
      {"workload.requests={count: 100000, rate: 3/s, lifetime: {uniform: [1 s, 3 s]}, tasks: {t: {needs: 1 core}}}"});
  CHECK(result["rejected"] / result["requests"] == near(blocking, 0.04));
}

}  // namespace kumosim::test
