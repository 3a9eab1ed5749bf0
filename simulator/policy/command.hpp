#pragma once

#include <filesystem>

#include "policy/placement.hpp"
#include "policy/reconfiguration.hpp"

/// Policies that are programs, over the JSON-lines protocol in docs/writing-policies.md.
namespace kumosim {

struct Command {
  std::vector<std::string> words;
  std::filesystem::path folder;
  double timeout = 10;
};

/// The program is started when it is first needed.
std::unique_ptr<PlacementPolicy> placement_by_command(Command command);
std::unique_ptr<ReconfigurationPolicy> reconfiguration_by_command(Command command);

}  // namespace kumosim
