#pragma once

#include "input/keys/workload_keys.hpp"
#include "input/yaml/reader.hpp"
#include "policy/scenario.hpp"

namespace kumosim {

/// Looks up all names, and generates or reads the requests. Errors and warnings are gathered in `reading`.
Workload build_workload(WorkloadSpec spec, const Platform& platform, const SimulationSettings& settings,
                        Reading& reading);
/// Checks what can be checked without a platform.
void check_workload_alone(WorkloadSpec spec, Reading& reading);

}  // namespace kumosim
