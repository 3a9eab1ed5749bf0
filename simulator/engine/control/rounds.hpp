#pragma once

#include "engine/control/migrations.hpp"

namespace kumosim {

/// Runs rounds of reconfiguration when they are due.
class Rounds {
public:
  Rounds(const Scenario& scenario, const Execution::Context& context, Cluster& cluster, Migrations& migrations,
         Outcome& outcome);

  /// Call after each request, placed or not.
  void after_request(bool is_last);
  /// Runs one round at the end of this instant, however often it is asked for.
  void trigger(std::string_view cause);

private:
  void tick(std::uint64_t number);
  void run_triggered();
  void run(std::string_view trigger);

  const Scenario& scenario_;
  const RoundTriggers& triggers_;
  Agenda& agenda_;
  Cluster& cluster_;
  Migrations& migrations_;
  Outcome& outcome_;
  std::filesystem::path lp_folder_;
  std::size_t requests_ = 0;
  std::string_view triggered_by_;
};

}  // namespace kumosim
