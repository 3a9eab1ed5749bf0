#include "policy/queue_order.hpp"

namespace kumosim {
namespace {

class ByPriority final : public OrderPolicy {
public:
  [[nodiscard]] double rank(const Request& /*request*/, const Handling& handling) const override {
    return -handling.priority;
  }
};

const Registered<ByPriority> priority_order("priority", "The highest `priority` first.");

}  // namespace
}  // namespace kumosim
