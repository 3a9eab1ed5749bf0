#include "support.hpp"

#include <unistd.h>

#include "engine/simulation.hpp"

namespace kumosim::test {
namespace {

/// Keeps a ledger of its own, so that it sees what the engine really holds at every moment.
class Witness final : public Observer {
public:
  Witness(const Scenario& scenario, Recorder& recorder, Result& result)
      : ledger(scenario.platform), recorder_(recorder), result_(result) {}

  void window_opened(double now) override { recorder_.window_opened(now); }
  void window_closed(double now) override { recorder_.window_closed(now); }
  void deployment_changing(double now, const Deployment& one) override { recorder_.deployment_changing(now, one); }
  void deployment_changed(double now, const Deployment& one) override { recorder_.deployment_changed(now, one); }
  void run_began(const RunEvent& event) override { recorder_.run_began(event); }
  void run_stopped(const RunEvent& event) override { recorder_.run_stopped(event); }
  void reserved(double now, const Claims& claims, Holder holder, int sign) override {
    recorder_.reserved(now, claims, holder, sign);
    if (holder == Holder::leftover) return;
    if (sign < 0) return ledger.release(claims);
    result_.exceeded_a_capacity |= !ledger.fits(claims);
    ledger.reserve(claims);
  }
  void invocation_ended(const InvocationEvent& event) override {
    recorder_.invocation_ended(event);
    result_.invocations.push_back(event);
  }

  Ledger ledger;

private:
  Recorder& recorder_;
  Result& result_;
};

LoadedScenario load_with(DocumentPtr document, const Changes& changes) {
  for (const std::string& change : changes) document = with_override(document, parse_override(change, "--set"));
  return load_scenario(document, false);
}

struct Scratch {
  fs::path path = fs::temp_directory_path() / ("kumosim-tests-" + std::to_string(getpid()));
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

}  // namespace

std::string scratch_file(const std::string& name, const std::string& text) {
  static const Scratch scratch;
  fs::create_directories(scratch.path);
  write_file(scratch.path / name, text);
  return scratch.path / name;
}

LoadedScenario load(const std::string& yaml, const Changes& changes) {
  return load_with(compose(scratch_file("test.yaml", yaml)), changes);
}

Result run(LoadedScenario loaded) {
  Result result;
  result.loaded = std::move(loaded);
  Scenario& scenario = result.loaded.scenario;
  Recorder recorder(scenario, {}, {}, false);
  Witness witness(scenario, recorder, result);
  result.outcome = simulate(scenario, witness);
  recorder.close(result.outcome);
  const Finished finished{scenario, result.outcome, recorder};
  result.summary = summarise(finished, summarise_groups(finished));
  for (std::size_t id = 0; id < scenario.workload.requests.size(); ++id)
    result.accounts.push_back(recorder.accounts.of(id));
  result.released_everything = witness.ledger == Ledger(scenario.platform);
  CHECK_FALSE(result.exceeded_a_capacity);
  return result;
}

Result run(const std::string& yaml, const Changes& changes) { return run(load(yaml, changes)); }

Result run_file(const std::string& path, const Changes& changes) {
  return run(load_with(compose(fs::path(KUMOSIM_SOURCE) / path), changes));
}

std::string error_of(const std::string& yaml, const Changes& changes) {
  try {
    load(yaml, changes);
  } catch (const InputError& failure) {
    return failure.what();
  }
  return "no error";
}

std::vector<double> Result::ends() const {
  std::vector<double> times;
  times.reserve(invocations.size());
  for (const InvocationEvent& event : invocations) times.push_back(event.ended);
  return times;
}

std::vector<double> Result::starts_of_requests() const {
  std::vector<double> times;
  times.reserve(outcome.requests.size());
  for (const RequestOutcome& request : outcome.requests) times.push_back(request.placed_at);
  return times;
}

std::string Result::site(std::size_t request) const {
  return name_of(loaded.scenario.platform, outcome.deployments[request].placement.site);
}

void check_near(const std::vector<double>& got, const std::vector<double>& expected, double tolerance) {
  INFO(fmt::format("got {}; expected {}", fmt::join(got, " "), fmt::join(expected, " ")));
  REQUIRE(got.size() == expected.size());
  CHECK(std::ranges::equal(got, expected, [&](double a, double b) { return a == near(b, tolerance); }));
}

void check_mentions(const std::string& text, const std::string& part) {
  INFO(text, " should mention: ", part);
  CHECK(text.find(part) != std::string::npos);
}

}  // namespace kumosim::test
