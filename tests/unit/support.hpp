#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <string>
#include <vector>

#include "input/scenario_file.hpp"
#include "results/summary.hpp"

namespace kumosim::test {

using Changes = std::vector<std::string>;

/// A run that has passed the auditor, with every invocation that ended.
struct Result {
  LoadedScenario loaded;
  Outcome outcome;
  Summary summary;
  std::vector<InvocationEvent> invocations;
  std::vector<Accounts::Totals> accounts;

  double operator[](std::string_view key) const { return summary[key]; }
  [[nodiscard]] std::vector<double> ends() const;
  [[nodiscard]] std::vector<double> starts_of_requests() const;
  [[nodiscard]] std::string site(std::size_t request) const;
};

LoadedScenario load(const std::string& yaml, const Changes& changes = {});
Result run(LoadedScenario loaded);
Result run(const std::string& yaml, const Changes& changes = {});
/// Runs a file, named from the root of the project.
Result run_file(const std::string& path, const Changes& changes = {});
/// The message of the InputError that loading gives.
std::string error_of(const std::string& yaml, const Changes& changes = {});
/// Writes into a folder that is removed at exit, and returns the path.
std::string scratch_file(const std::string& name, const std::string& text);

inline doctest::Approx near(double value, double tolerance = 1e-9) {
  return doctest::Approx(value).epsilon(tolerance).scale(1e-6);
}
void check_near(const std::vector<double>& got, const std::vector<double>& expected, double tolerance = 1e-7);
void check_mentions(const std::string& text, const std::string& part);

}  // namespace kumosim::test
