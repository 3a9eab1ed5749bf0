#include "policy/queue_order.hpp"

namespace kumosim {
namespace {

class ShortestFirst final : public OrderPolicy {
public:
  [[nodiscard]] double rank(const Request& request, const Handling& /*handling*/) const override {
    return request.estimate;
  }
};

const Registered<ShortestFirst> shortest_first_order("shortest-first", "The shortest `estimate` first.");

}  // namespace
}  // namespace kumosim
