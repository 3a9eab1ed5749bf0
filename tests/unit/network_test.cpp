#include "engine/resources/network_model.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string one_link = R"(
platform:
  sites:
    top: {nodes: {n: {devices: {kind: cpu}}}}
    low: {uplink: {to: top, bandwidth: 1 Gbps, latency: 10 ms}}
workload:
  applications: {a: {tasks: {t: {device: cpu, needs: 1%}}, flows: {from: source, to: t, size: 125 MB}, workers: unlimited}}
  invocations: {count: 1}
  requests: {source: low}
)";

struct Shipment {
  double start;
  double size;
  Route route;
};
struct CapacityChange {
  double time;
  std::size_t channel;
  double capacity;
};
struct Problem {
  std::vector<double> capacities;
  std::vector<Shipment> transfers;
  std::vector<CapacityChange> changes;
};

/// Channel c of a problem is a link of its own.
Platform platform_of(const Problem& problem) {
  PlatformSpec spec;
  spec.tiers.resize(2);
  spec.tiers[0].name.text = "a";
  spec.tiers[1].name.text = "b";
  for (const double capacity : problem.capacities) {
    spec.links.push_back({spec.tiers[0].name, spec.tiers[1].name, {}});
    spec.links.back().type.bandwidth = capacity;
  }
  for (const CapacityChange& change : problem.changes)
    spec.links[change.channel].type.trace.push_back({change.time, change.capacity, -1});
  for (SiteLink& link : spec.links) std::ranges::sort(link.type.trace, {}, &LinkChange::time);
  Diagnostics errors;
  return Platform::build(std::move(spec), errors);
}

class Driver {
public:
  Driver(Problem problem, bool shortcuts)
      : problem_(std::move(problem)),
        platform_(platform_of(problem_)),
        network_(platform_, agenda_, nobody_, shortcuts),
        ends_(problem_.transfers.size()) {}

  std::vector<double> ends() {
    for (std::uint32_t i = 0; i < ends_.size(); ++i)
      agenda_.at(problem_.transfers[i].start, Phase::arrivals, Call::to<&Driver::start>(this, i));
    agenda_.run([] {});
    return ends_;
  }
  [[nodiscard]] std::size_t simgrid_flows() const { return network_.simgrid_flows(); }

private:
  void start(std::uint32_t i) {
    Route route;
    for (const ChannelId link : problem_.transfers[i].route) route.emplace_back(2 * link);
    network_.start(network_.prepare(route), problem_.transfers[i].size,
                   Completion<TransferEnd>::to<&Driver::finish>(this, i));
  }
  void finish(std::uint32_t i, TransferEnd /*end*/) { ends_[i] = agenda_.now(); }

  Problem problem_;
  Platform platform_;
  Agenda agenda_;
  Observer nobody_;
  NetworkModel network_;
  std::vector<double> ends_;
};

/// The textbook's progressive filling.
std::vector<double> max_min_rates(const Problem& problem, const std::vector<bool>& active) {
  std::vector<double> left = problem.capacities;
  std::vector<double> rates(active.size());
  for (std::vector<bool> rising = active; std::ranges::count(rising, true) > 0;) {
    std::vector<double> users(left.size());
    for (std::size_t i = 0; i < rates.size(); ++i) {
      for (const ChannelId channel : problem.transfers[i].route) users[channel] += rising[i] ? 1 : 0;
    }
    double step = infinity;
    for (std::size_t c = 0; c < left.size(); ++c) step = users[c] > 0 ? std::min(step, left[c] / users[c]) : step;
    for (std::size_t c = 0; c < left.size(); ++c) left[c] -= step * users[c];
    for (std::size_t i = 0; i < rates.size(); ++i) {
      rates[i] += rising[i] ? step : 0;
      for (const ChannelId channel : problem.transfers[i].route) rising[i] = rising[i] && left[channel] > 1e-6;
    }
  }
  return rates;
}

std::vector<double> fluid_ends(Problem problem) {
  std::vector<double> ends(problem.transfers.size(), -1);
  for (double now = 0; std::ranges::count(ends, -1) > 0;) {
    double next = infinity;
    for (const CapacityChange& change : problem.changes) {
      if (change.time == now) problem.capacities[change.channel] = change.capacity;
      if (change.time > now) next = std::min(next, change.time);
    }
    std::vector<bool> active;
    for (std::size_t i = 0; i < ends.size(); ++i) active.push_back(ends[i] < 0 && problem.transfers[i].start <= now);
    const std::vector<double> rates = max_min_rates(problem, active);
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (ends[i] < 0)
        next = std::min(next, active[i] ? now + problem.transfers[i].size / rates[i] : problem.transfers[i].start);
    }
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (active[i] && (problem.transfers[i].size -= rates[i] * (next - now)) < 1e-6) ends[i] = next;
    }
    now = next;
  }
  return ends;
}

Problem random_flows(Random random) {
  Problem problem;
  constexpr std::array rates{1e6, 1e6, 2e6, 1e7};
  for (int i = 0; i < 6; ++i) problem.capacities.push_back(rates.at(random.below(rates.size())));
  const std::size_t together = random.below(6);
  for (std::size_t i = 0; i < 16; ++i) {
    Shipment transfer{i < together ? 0 : 25 * random.uniform(), i < together ? 1e6 : 2e6 * random.uniform() + 1e3, {}};
    for (std::size_t channel = random.below(6); channel < 6; channel += 1 + random.below(5))
      transfer.route.emplace_back(channel);
    problem.transfers.push_back(transfer);
  }
  for (int i = 0; i < 4; ++i)
    problem.changes.push_back({20 * random.uniform(), random.below(6), rates.at(random.below(rates.size()))});
  return problem;
}

/// Rings of like channels, and transfers that each come in every turn of the rings. One more transfer and a change of
/// capacity break the symmetry.
Problem symmetric_flows(Random random) {
  constexpr std::size_t turns = 12;
  Problem problem;
  for (std::size_t kind = 0; kind < 3; ++kind)
    problem.capacities.insert(problem.capacities.end(), turns, 1e6 * static_cast<double>(1 + random.below(3)));
  for (std::size_t shape = 0; shape < 5; ++shape) {
    const std::array offsets{random.below(turns), random.below(turns), random.below(turns)};
    const Shipment like{static_cast<double>(random.below(2)), 1e6 * static_cast<double>(1 + random.below(2)), {}};
    const std::size_t kinds = 2 + random.below(2);
    for (std::size_t turn = 0; turn < turns; ++turn) {
      problem.transfers.push_back(like);
      for (std::size_t kind = 0; kind < kinds; ++kind)
        problem.transfers.back().route.emplace_back(kind * turns + (offsets.at(kind) + turn) % turns);
    }
  }
  problem.transfers.push_back({8 * random.uniform(), 1e6, {ChannelId(random.below(3 * turns))}});
  problem.changes.push_back({8 * random.uniform(), random.below(3 * turns), 5e5});
  return problem;
}

}  // namespace

TEST_CASE("flows that are alike by symmetry end as in progressive filling") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    INFO("seed ", seed);
    const Problem problem = symmetric_flows(Random(seed, "flows"));
    check_near(Driver(problem, true).ends(), fluid_ends(problem));
  }
}

TEST_CASE("125 MB at 1 Gbps and 10 ms takes 1.010 s") {
  for (const char* shortcuts : {"true", "false"}) {
    const Result result = run(one_link, {std::string("simulation.shortcuts=") + shortcuts});
    check_near(result.ends(), {1.010});
    CHECK(result.outcome.simgrid_flows == (shortcuts[0] == 't' ? 0 : 1));
  }
}

TEST_CASE("max-min shares over several links") {
  // Links of 10 and 4 MB/s. Two flows split the second, which leaves 8 MB/s of the first to the third flow.
  const auto on = [](std::initializer_list<ChannelId> channels) { return Route(channels); };
  const Problem problem{
      {10e6, 4e6},
      {{0, 2e6, on({ChannelId(0), ChannelId(1)})}, {0, 6e6, on({ChannelId(1)})}, {0, 13e6, on({ChannelId(0)})}},
      {}};
  check_near(Driver(problem, true).ends(), {1, 2, 1.5});
}

TEST_CASE("every shortcut gives the times of plain SimGrid, and both those of progressive filling") {
  std::size_t handed_over = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    INFO("seed ", seed);
    const Problem problem = random_flows(Random(seed, "flows"));
    Driver with_shortcuts(problem, true);
    const std::vector<double> plain = Driver(problem, false).ends();
    check_near(with_shortcuts.ends(), plain);
    check_near(plain, fluid_ends(problem));
    handed_over += with_shortcuts.simgrid_flows();
  }
  CHECK(handed_over > 300);
  CHECK(handed_over < 300 * 12);
}

TEST_CASE("whole scenarios end at the same times without shortcuts") {
  for (const auto& [file, change] :
       {std::pair{"scenarios/terasort-10gbe.yaml", "platform.sites.lab.nodes.server.count=8"},
        {"scenarios/catapult-pod.yaml", "workload.invocations.for=2 ms"},
        {"scenarios/bench/edge-requests-busy.yaml", "simulation.duration=5 s"}}) {
    check_near(run_file(file, {change}).ends(), run_file(file, {change, "simulation.shortcuts=false"}).ends());
  }
}

TEST_CASE("flows that end together arrive in the order in which they started") {
  for (const char* shortcuts : {"simulation.shortcuts=true", "simulation.shortcuts=false"}) {
    const Result result = run(one_link, {shortcuts, "workload.invocations.count=5"});
    CHECK(std::ranges::is_sorted(result.invocations, {}, &InvocationEvent::number));
  }
}

TEST_CASE("shared flows get what reservations leave") {
  const Changes reserving{
      "workload.applications={a: {tasks: {t: {device: cpu, needs: 1%}}, flows: {from: source, to: t, size: 125 MB}},"
      " b: {tasks: {t: {device: cpu, needs: 1%}}, flows: {from: source, to: t, size: 125 MB, bandwidth: 800 Mbps}, "
      "workers: 2, invocations: {count: 2}}}",
      "workload.requests=[{application: b, source: low}, {application: a, source: low}]"};
  check_near(run(one_link, reserving).ends(), {1.26, 2.51, 5.01});
  Changes all = reserving;
  all.emplace_back("workload.applications.b.flows.bandwidth=1 Gbps");
  CHECK(run(one_link, all)["failed_no_bandwidth"] == 1);
}

TEST_CASE("a link follows its trace, in mid-transfer too") {
  const Result result = run(
      one_link,
      {"platform.sites.low.uplink.trace=[{at: 0.5 s, bandwidth: 500 Mbps}, {at: 5 s, bandwidth: 2 Gbps, latency: 1 s}]",
       "workload.invocations={every: 10 s, count: 2}"});
  check_near(result.ends(), {1.51, 11.5});
}

TEST_CASE("stages carry blocks one at a time or pipelined") {
  const std::string staged =
      "platform.sites.low.uplink={to: top, block: 1 MB, stages: [{bandwidth: 1 MB/s}, {bandwidth: 0.5 MB/s, latency: "
      "0.5 s}, {bandwidth: 2 MB/s}]}";
  const std::string size = "workload.applications.a.flows.size=";
  check_near(run(one_link, {staged, size + "3 MB"}).ends(), {3 * 4.0});
  check_near(run(one_link, {staged, size + "0.5 MB"}).ends(), {1.75 + 0.5});
  // The first block takes 4 s, and each further one the 2 s of the slowest stage.
  check_near(run(one_link, {staged, size + "3 MB", "platform.sites.low.uplink.pipelined=true"}).ends(), {4 + 2 * 2.0});
  check_near(run(one_link, {staged, size + "1 TB", "platform.sites.low.uplink.pipelined=true"}).ends(),
             {4 + 2 * 999'999.0});
}

TEST_CASE("terasort takes the published times") {
  CHECK(run_file("scenarios/terasort-1gbe.yaml")["makespan_s"] == near(73.0, 0.03));
  CHECK(run_file("scenarios/terasort-10gbe.yaml")["makespan_s"] == near(38.0, 0.03));
  CHECK(run_file("scenarios/terasort-fpga.yaml")["makespan_s"] == near(27.3, 0.03));
  CHECK(run_file("scenarios/terasort-block.yaml")["makespan_s"] == near(4.662e-3, 0.005));
  const double block = 2 * 4.096e6 / 5.133e9 + 3 * 1.024e-3 + 200e-9;
  CHECK(run_file("scenarios/terasort-fpga-duplex.yaml")["makespan_s"] == near(13.7 + 6.125e9 / 4.096e6 * block, 1e-6));
}

TEST_CASE("a rack's uplink limits what leaves it") {
  // Each of 4 nodes sends 1 GB to each other. The 4 GB that leave a rack take 32 s at 1 Gbps.
  const Result result = run_file("scenarios/terasort-10gbe.yaml",
                                 {"platform.sites.lab.nodes.server.count=4",
                                  "platform.sites.lab.nodes.server.rack={size: 2, uplink: {bandwidth: 1 Gbps}}",
                                  "workload.applications.terasort.flows.0.size=16 GB"});
  CHECK(result["makespan_s"] == near(6.85 + 32));
  CHECK(result["mean_predicted_response_time_s"] == near(6.85 + 32));
}

}  // namespace kumosim::test
