#pragma once

#include <filesystem>
#include <set>
#include <span>

#include "policy/rearranging/terms.hpp"

namespace kumosim {

struct RoundSettings {
  double threshold = 0;  ///< the total gain that a round must pass
  double move_cost = 0;
  double effort = 1;
  Metrics weights{1, 1, 0};
};

struct Round {
  std::span<const RequestId> targets;
  const RoundSettings& settings;
  std::filesystem::path lp_file;       ///< where to write the model, if anywhere
  const std::set<ResourceId>& booked;  ///< by waiting requests
};

struct Proposal {
  std::vector<Move> moves;
  std::optional<double> gap;     ///< how much more could at most have been gained, if that is known
  std::optional<double> gain{};  ///< after the cost of the moves, if the policy seeks another than the users'
};

/// Moves running deployments.
class ReconfigurationPolicy : public Policy {
public:
  using Kind = ReconfigurationPolicy;
  static constexpr const char* kind = "reconfiguration";

  [[nodiscard]] virtual bool wants_rounds() const { return true; }
  /// Whether it sees to it itself that no move takes what is booked. Otherwise that looks full to it, and those that
  /// hold some of it are no targets.
  [[nodiscard]] virtual bool minds_bookings() const { return false; }
  virtual Proposal reconfigure(const Round& round, const ClusterView& cluster) = 0;
};

/// With nothing free of these resources.
Ledger without(Ledger ledger, const std::set<ResourceId>& resources);

/// The moves with the greatest total gain, among those that `allows` admits for everybody whom they touch.
Proposal maximise_gain(const Round& round, const ClusterView& cluster, Terms::Allows allows = nullptr);

}  // namespace kumosim
