#pragma once

#include "policy/command.hpp"
#include "policy/scenario.hpp"

namespace kumosim {

/// The scenario's policies, each at its default until it is declared.
struct PolicyChoices {
  PolicyChoices();

  Policies policies;
  std::shared_ptr<MappingPolicy> mapping;
  /// The policies that are commands, by their keys.
  std::vector<std::pair<Name, Command>> commands;

  /// Adds the applications' own policies.
  Policies finish(const Platform& platform, const Workload& workload, std::uint64_t seed);
};

void declare_policies(Value& value, PolicyChoices& choices);

}  // namespace kumosim
