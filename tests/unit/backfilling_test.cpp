#include "policy/queueing/profile.hpp"
#include "support.hpp"
#include "textbook.hpp"

namespace kumosim::test {
namespace {

std::vector<PlainJob> plain_jobs(Random random, std::size_t count, std::size_t processors) {
  const auto below = [&](std::size_t bound) { return static_cast<int>(random.below(bound)); };
  std::vector<PlainJob> jobs;
  for (int time = 0; jobs.size() < count; time += below(4)) {
    const int run_time = 1 + below(12);
    const PlainJob job{time, run_time, run_time + below(2) * below(20), 1 + below(1 + random.below(processors))};
    jobs.insert(jobs.end(), below(6) == 0 ? 3 : 1, job);
  }
  return jobs;
}

Result run_plain(const std::vector<PlainJob>& jobs, const std::string& nodes, const std::string& task,
                 const std::string& size_column, const std::string& policy) {
  std::string table = "arrival_s,run_time_s,estimate_s,t." + size_column + "\n";
  for (const PlainJob& job : jobs)
    table += fmt::format("{},{},{},{}\n", job.arrival, job.run_time, job.estimate, job.size);
  return run(
      fmt::format(
          "{{platform: {{sites: {{s: {{nodes: {}}}}}}}, workload: {{applications: {{a: {{tasks: {{t: {}}}}}}}}}}}",
          nodes, task),
      {"workload.requests.file=" + scratch_file("plain.csv", table), "policies.queue=" + policy});
}

const std::string two_hosts = R"(
platform: {sites: {s: {nodes: {n: {count: 2, devices: {kind: cpu, capacity: 4 cores}}}}}}
workload: {applications: {a: {tasks: {t: {device: cpu}}}}}
)";

std::vector<double> starts_on_two_hosts(const std::string& rows, const std::string& policy) {
  const std::string table = scratch_file("hosts.csv", "arrival_s,run_time_s,t.cores\n" + rows);
  return run(two_hosts, {"workload.requests.file=" + table, "policies.queue=" + policy}).starts_of_requests();
}

}  // namespace

TEST_CASE("every start is the textbook's, on cores, on whole nodes, and on the cores of many nodes") {
  const std::vector<std::array<std::string, 3>> machines{
      {"{n: {devices: {kind: cpu, capacity: 20 cores}}}", "{device: cpu}", "cores"},
      {"{n: {count: 20, devices: {kind: cpu}}}", "{device: cpu}", "replicas"},
      {"{m: {count: 2, devices: {kind: cpu, capacity: 4 cores}}, n: {count: 3, devices: {kind: cpu, capacity: 4 "
       "cores}}}",
       "{device: cpu, needs: 1 core}", "replicas"}};
  for (std::uint64_t seed = 0; seed < 15; ++seed) {
    const std::vector<PlainJob> jobs = plain_jobs(Random(seed, "plain"), 70, 20);
    for (const char* policy : {"fcfs", "easy", "conservative"}) {
      const std::vector<double> expected = Textbook(jobs, 20).starts(policy);
      for (const auto& machine : machines) {
        INFO(policy, " seed ", seed, " on ", machine[0]);
        const auto& [nodes, task, column] = machine;
        check_near(run_plain(jobs, nodes, task, column, policy).starts_of_requests(), expected);
      }
    }
  }
}

TEST_CASE("a queue of many blocks keeps the textbook's starts") {
  std::vector<PlainJob> jobs = plain_jobs(Random(1, "long"), 200, 64);
  for (PlainJob& job : jobs) job.arrival /= 20;
  for (const char* policy : {"easy", "conservative"}) {
    if (policy == std::string("conservative")) jobs.resize(80);
    const Result result =
        run_plain(jobs, "{n: {devices: {kind: cpu, capacity: 64 cores}}}", "{device: cpu}", "cores", policy);
    check_near(result.starts_of_requests(), Textbook(jobs, 64).starts(policy));
  }
}

TEST_CASE("backfilling knows that free cores on two nodes do not hold one wide task") {
  // The first two leave a core on each node. The wide job needs the node that is free at 10 s, though by counts it
  // could spare a core then. So the long job takes the other node's, and the next long one must wait for the wide job.
  for (const char* policy : {"easy", "conservative"})
    check_near(starts_on_two_hosts("0,10,3\n0,50,3\n1,10,4\n2,100,1\n3,100,1\n", policy), {0, 0, 10, 2, 20});
}

TEST_CASE("a booking gives way to a newcomer if it fits elsewhere at its time") {
  // Both nodes are free at 10 s. The wide job is first found to fit on the one that has the only free core.
  for (const char* policy : {"easy", "conservative"})
    check_near(starts_on_two_hosts("0,10,3\n0,10,4\n1,10,4\n2,100,1\n", policy), {0, 0, 10, 2});
}

TEST_CASE("a profile equals a plain array under random changes") {
  constexpr std::size_t seconds = 600;
  Random random(1, "profile");
  Profile profile(100);
  std::vector<Amount> plain(seconds + 50, 100);
  for (int change = 0; change < 3000; ++change) {
    const std::size_t begin = random.below(seconds - 1);
    const std::size_t end = begin + 1 + random.below(std::min<std::size_t>(seconds - begin, 80));
    const auto amount = static_cast<Amount>(random.below(7)) - 3;
    profile.add(static_cast<double>(begin), static_cast<double>(end), amount);
    for (std::size_t time = begin; time < end; ++time) plain[time] += amount;

    const std::size_t from = random.below(seconds);
    const std::size_t length = 1 + random.below(40);
    const auto wanted = static_cast<Amount>(80 + random.below(21));
    std::size_t start = from;
    for (std::size_t time = from; time < start + length; ++time) start = plain[time] < wanted ? time + 1 : start;
    REQUIRE(profile.earliest(wanted, {static_cast<double>(from), static_cast<double>(length)}) == start);
    REQUIRE(profile.least(static_cast<double>(from), static_cast<double>(from + length)) ==
            std::ranges::min(std::span(plain).subspan(from, length)));
  }
}

}  // namespace kumosim::test
