#pragma once

#include <string>
#include <vector>

#include "engine/outcome.hpp"

namespace kumosim {

/// Graphviz source.
struct Diagram {
  std::string suffix;
  std::string source;
};

/// The sites of a platform. Groups of like sites are folded into one box when there are many.
Diagram draw_sites(const Platform& platform);
/// A few of the fabrics, with the deployments and failures that a run left on them.
std::vector<Diagram> draw_fabrics(const Platform& platform, const Workload& workload, const Outcome& outcome);

}  // namespace kumosim
