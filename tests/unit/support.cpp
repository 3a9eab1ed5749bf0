#include "support.hpp"

#include <unistd.h>

#include "audit/auditor.hpp"
#include "engine/simulation.hpp"
#include "relay.hpp"

namespace kumosim::test {
namespace {

/// Keeps every invocation that ends.
class Witness final : public Relay {
public:
  Witness(Observer& next, Result& result) : Relay(next), result_(result) {}

  void invocation_ended(const InvocationEvent& event) override {
    Relay::invocation_ended(event);
    result_.invocations.push_back(event);
  }

private:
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
  Witness witness(recorder, result);
  audit::Auditor auditor(scenario, witness);
  result.outcome = simulate(scenario, auditor);
  recorder.close(result.outcome);
  const Finished finished{scenario, result.outcome, recorder};
  auditor.conclude(finished);
  result.summary = summarise(finished, summarise_groups(finished));
  for (std::size_t id = 0; id < scenario.workload.requests.size(); ++id)
    result.accounts.push_back(recorder.accounts.of(id));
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
