#include "input/scenario_file.hpp"
#include "scratch.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kumosim;
  try {
    const DocumentPtr document =
        parse_yaml({reinterpret_cast<const char*>(data), size}, Location::of_file("fuzz"), fuzz::scratch_folder());
    if (load_scenario(document, false).resolved_yaml().empty()) std::abort();
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
