#pragma once

#include "policy/scenario.hpp"

/// A policy's decision is checked against the platform, the requests' limits and the ledger, and its claims and metrics
/// are derived anew. A bad one ends the run with an error that names the policy and the request.
namespace kumosim {

/// That each is of a deployment that runs, not of a request that waits.
void verify_running(const std::vector<Move>& moves, const ClusterView& cluster, std::string_view policy);

/// Moves and starts, taken together.
void verify(std::vector<Move>& moves, const ClusterView& cluster, std::string_view policy);

/// One choice, for a request that holds nothing in this view.
void verify(const Request& request, Placement& placement, const ClusterView& cluster,
            std::string_view policy = PlacementPolicy::kind);

/// What the placement policy chooses, verified.
std::optional<Placement> ask_placement_policy(const Scenario& scenario, const Request& request,
                                              const ClusterView& view);

}  // namespace kumosim
