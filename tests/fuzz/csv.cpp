#include "input/scenario_file.hpp"
#include "input/tables/time_trace.hpp"
#include "scratch.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kumosim;
  static const DocumentPtr scenario = parse_yaml(
      "{platform: {sites: {edge: {count: 2, nodes: {n: {devices: {kind: cpu}}}}}}, workload: {applications: {a: "
      "{tasks: {t: {device: cpu}}}}, requests: {file: input}}}",
      Location::of_file("fuzz"), fuzz::scratch_folder());
  const fs::path file = fuzz::as_file(data, size);
  try {
    if (size % 2 == 0) load_time_trace({file, "", "", 0, DateOrder::unknown});
    if (size % 2 == 1) load_scenario(scenario, false);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
