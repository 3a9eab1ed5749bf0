#include "audit/auditor.hpp"
#include "engine/simulation.hpp"
#include "relay.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

using audit::Law;

const std::string honest_run = R"(
platform:
  sites:
    cloud: {nodes: {n: {count: 3, devices: {kind: gpu, price: 100/month, power: {idle: 10 W, busy: 50 W}}}}}
    edge: {uplink: {to: cloud, bandwidth: 4 MB/s}}
workload:
  applications:
    a:
      tasks: {t: {device: gpu, time: 2 s}}
      flows: [{from: source, to: t, size: 2 MB}, {from: t, to: source, size: 1 MB, bandwidth: 1 MB/s}]
      replicas: 2
      workers: 2
  invocations: {every: 1 s}
  requests: {source: edge}
failures: {parts: cloud/n-0, at: 8 s, repair: 4 s}
simulation: {duration: 20 s, warm_up: 2 s}
)";

using Tampering = std::function<void(Outcome&)>;

/// The law that the auditor finds broken when `Liar` stands between it and the engine.
template <class Liar = Relay>
std::optional<Law> broken_law(
    const Tampering& tamper = [](Outcome&) {}, const Changes& changes = {}) {
  LoadedScenario loaded = load(honest_run, changes);
  Recorder recorder(loaded.scenario, {}, {}, false);
  audit::Auditor auditor(loaded.scenario, recorder);
  Liar liar(auditor);
  try {
    Outcome outcome = simulate(loaded.scenario, liar);
    tamper(outcome);
    recorder.close(outcome);
    auditor.conclude({loaded.scenario, outcome, recorder});
  } catch (const audit::Breach& breach) {
    return breach.law;
  }
  return {};
}

struct WorksTooFast : Relay {
  using Relay::Relay;
  void run_began(const RunEvent& event) override {
    RunEvent longer = event;
    longer.seconds_left *= 1.001;
    Relay::run_began(longer);
  }
};

template <bool Reserved, int Percent>
struct MisstatesBytes : Relay {
  using Relay::Relay;
  void sending_began(const SendingEvent& event) override {
    SendingEvent other = event;
    if ((event.reservation != nullptr) == Reserved) other.bytes *= Percent / 100.0;
    Relay::sending_began(other);
  }
};

struct ReservesTwice : Relay {
  using Relay::Relay;
  void reserved(double now, const Claims& claims, Holder holder, int sign) override {
    Relay::reserved(now, claims, holder, sign);
    Relay::reserved(now, claims, holder, sign);
  }
};

struct NeverGivesBack : Relay {
  using Relay::Relay;
  void reserved(double now, const Claims& claims, Holder holder, int sign) override {
    if (sign > 0 || now < 8) Relay::reserved(now, claims, holder, sign);
  }
};

template <int Times>
struct EndsAnInvocation : Relay {
  using Relay::Relay;
  void invocation_ended(const InvocationEvent& event) override {
    for (int time = 0; time < (event.number == 3 ? Times : 1); ++time) Relay::invocation_ended(event);
  }
};

struct HidesTheFailure : Relay {
  using Relay::Relay;
  void health_changed(double /*now*/, const Part& /*part*/, bool /*failed*/) override {}
};

struct FailsAnotherNodeToo : Relay {
  using Relay::Relay;
  void health_changed(double now, const Part& part, bool failed) override {
    Relay::health_changed(now, part, failed);
    Relay::health_changed(now, {{part.place.site, NodeId(1), {}}, {}}, failed);
  }
};

struct BlamesHardware : Relay {
  using Relay::Relay;
  void invocation_ended(const InvocationEvent& event) override {
    InvocationEvent failed = event;
    if (event.number == 0) failed.failure = Failure::hardware;
    Relay::invocation_ended(failed);
  }
};

struct CountsTheWarmUp : Relay {
  using Relay::Relay;
  void invocation_ended(const InvocationEvent& event) override {
    InvocationEvent counted = event;
    counted.in_window = true;
    Relay::invocation_ended(counted);
  }
};

struct ArrivesBeforeTheFailure : Relay {
  using Relay::Relay;
  void health_changed(double now, const Part& part, bool failed) override {
    Relay::invocation_arrived(now, RequestId(0), 1000);
    Relay::health_changed(now, part, failed);
  }
};

}  // namespace

TEST_CASE("the auditor passes an honest run, and names the law that a false event breaks") {
  CHECK_FALSE(broken_law().has_value());
  CHECK(broken_law<WorksTooFast>() == Law::no_free_work);
  CHECK(broken_law<MisstatesBytes<true, 101>>() == Law::no_free_work);
  CHECK(broken_law<MisstatesBytes<false, 101>>() == Law::no_free_work);
  CHECK(broken_law<ReservesTwice>() == Law::no_free_work);
  CHECK(broken_law<EndsAnInvocation<0>>() == Law::everything_ends_once);
  CHECK(broken_law<EndsAnInvocation<2>>() == Law::everything_ends_once);
  CHECK(broken_law<MisstatesBytes<false, 99>>() == Law::cancelled_holds_nothing);
  CHECK(broken_law<NeverGivesBack>() == Law::cancelled_holds_nothing);
  CHECK(broken_law<HidesTheFailure>() == Law::failures_harm_only_users);
  CHECK(broken_law<BlamesHardware>() == Law::failures_harm_only_users);
  CHECK(broken_law<FailsAnotherNodeToo>().has_value());
  CHECK(broken_law<CountsTheWarmUp>() == Law::one_window);
  CHECK(broken_law<ArrivesBeforeTheFailure>() == Law::one_order);
}

TEST_CASE("the auditor names the law that a false outcome breaks") {
  CHECK(broken_law([](Outcome& outcome) { outcome.requests[0].best *= 2; }) == Law::claims_are_true);
  CHECK(broken_law([](Outcome& outcome) { outcome.usage.device_busy[1] += 0.01; }) == Law::one_window);
  CHECK(broken_law([](Outcome& outcome) { outcome.usage.device_down[0] = 0; }) == Law::one_window);
  CHECK(broken_law([](Outcome& outcome) { outcome.usage.channel_bytes[0] = 73e6; }) == Law::one_window);
  CHECK(broken_law([](Outcome& outcome) { outcome.deployments[0].status = Status::waiting; }) ==
        Law::everything_ends_once);
}

TEST_CASE("the auditor finds a job's lost work misstated, and a pre-emption for nobody") {
  const Changes job{"workload.requests={source: edge, run_time: 10 s}", "simulation.duration=40 s"};
  CHECK_FALSE(broken_law([](Outcome&) {}, job).has_value());
  CHECK(broken_law([](Outcome& outcome) { outcome.interruptions[0].lost_work = 1; }, job) == Law::no_free_work);
  const auto blames_a_priority = [](Outcome& outcome) {
    outcome.interruptions[0].cause = InterruptionRecord::Cause::preempted;
  };
  CHECK(broken_law(blames_a_priority, job) == Law::everything_ends_once);
}

TEST_CASE("the auditor finds a bill that is too high") {
  LoadedScenario loaded = load(honest_run, {"platform.sites.cloud.nodes.n.devices.sharing=time-shared"});
  struct BillsForEver : Relay {
    using Relay::Relay;
    void run_stopped(const RunEvent& /*event*/) override {}
  };
  Recorder recorder(loaded.scenario, {}, {}, false);
  BillsForEver liar(recorder);
  audit::Auditor auditor(loaded.scenario, liar);
  const Outcome outcome = simulate(loaded.scenario, auditor);
  recorder.close(outcome);
  CHECK_THROWS_WITH_AS(auditor.conclude({loaded.scenario, outcome, recorder}), doctest::Contains("law 5"),
                       audit::Breach);
}

}  // namespace kumosim::test
