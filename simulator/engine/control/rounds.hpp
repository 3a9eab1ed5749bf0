#pragma once

#include <filesystem>

#include "engine/control/migrations.hpp"

namespace kumosim {

/// Runs rounds of reconfiguration when they are due.
class Rounds final : private Cluster::Listener {
public:
  /// Each round's model is written into `lp_folder`, unless that is empty.
  Rounds(const ControlContext& context, Migrations& migrations, std::filesystem::path lp_folder);

  /// Whether a round follows when so many requests have arrived.
  [[nodiscard]] bool follows(std::size_t requests) const;
  /// Call when they have been placed, or not.
  void after_requests(std::size_t requests);

private:
  void rejected() override;
  void left() override;
  void parts_failed() override;

  void tick();
  void trigger(std::string_view cause);
  void run_triggered() { run(triggered_by_); }
  void run(std::string_view trigger);
  [[nodiscard]] std::vector<RequestId> find_targets(const std::set<ResourceId>& booked) const;

  ControlContext context_;
  const RoundTriggers& triggers_;
  Migrations& migrations_;
  std::filesystem::path lp_folder_;
  std::size_t requests_ = 0;
  std::size_t ticks_ = 0;
  std::string_view triggered_by_;
  Agenda::Handle triggered_;
};

}  // namespace kumosim
