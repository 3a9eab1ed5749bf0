#include "policy/queue_order.hpp"

namespace kumosim {
namespace {

class ByArrival final : public OrderPolicy {};

const Registered<ByArrival> arrival_order("arrival", "The earliest request first.");

}  // namespace
}  // namespace kumosim
