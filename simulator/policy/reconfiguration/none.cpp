#include "policy/reconfiguration.hpp"

namespace kumosim {
namespace {

class None final : public ReconfigurationPolicy {
public:
  [[nodiscard]] bool wants_rounds() const override { return false; }
  Proposal reconfigure(const Round& /*round*/, const ClusterView& /*cluster*/) override { return {}; }
};

const Registered<None> none_rounds("none", "Nothing is ever moved.");

}  // namespace
}  // namespace kumosim
