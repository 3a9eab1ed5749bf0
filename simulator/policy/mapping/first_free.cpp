#include "policy/mapping.hpp"

namespace kumosim {
namespace {

class FirstFree final : public MappingPolicy {
public:
  bool map(Mapping& mapping) override { return fill_first_free(mapping); }
};

const Registered<FirstFree> first_free_mapping("first-free",
                                               "The first device that fits; of shared devices, the least loaded.");

}  // namespace
}  // namespace kumosim
