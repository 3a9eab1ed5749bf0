#include "input/import/importers.hpp"
#include "input/scenario_file.hpp"
#include "scratch.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kumosim;
  ImportOptions options;
  options.file = fuzz::as_file(data, size);
  try {
    import_swf(options, fuzz::scratch_folder());
    load_scenario(compose(fuzz::scratch_folder() / "scenario.yaml"), false);
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
