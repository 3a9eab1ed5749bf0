#pragma once

#include "engine/scenario.hpp"
#include "input/reader.hpp"
#include "input/workload_keys.hpp"

namespace kumosim {

/// Looks up all names, and generates or reads the requests. Errors and warnings are gathered in `reading`.
Workload build_workload(WorkloadSpec spec, const Platform& platform, const SimulationSettings& settings,
                        Reading& reading);
/// Checks what can be checked without a platform.
void check_workload_alone(WorkloadSpec spec, Reading& reading);

}  // namespace kumosim
