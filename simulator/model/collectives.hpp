#pragma once

#include <string>
#include <vector>

#include "model/traffic.hpp"

namespace kumosim {

/// A part of a collective in which each rank sends at most one message and receives at most one, so many times over.
/// A message goes when both its ends have come to it.
struct CollectiveStep {
  TrafficPairs messages;
  std::uint32_t times = 1;
  bool sender_waits = true;  ///< until its message has arrived; otherwise it goes on when it has received one
};

/// How the parts of a task, its ranks, combine a buffer.
struct Collective {
  std::vector<CollectiveStep> steps;
  std::uint32_t pieces = 1;         ///< into which a message divides the buffer
  std::uint32_t result_pieces = 1;  ///< likewise, what each rank has in the end
};

const std::vector<std::string>& collective_names();
/// Throws ValueError for too many ranks.
Collective make_collective(const std::string& name, std::uint32_t ranks);

}  // namespace kumosim
