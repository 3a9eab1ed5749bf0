#include "policy/backfilling.hpp"

namespace kumosim {
namespace {

class Conservative final : public Backfilling {
public:
  Conservative() : Backfilling(32, 32) {}

  void declare(Value& settings) override {
    settings.key("depth", "`conservative`: how many waiting requests hold bookings; the rest wait behind them.",
                 [&](Value& value) { value.count(depth_, 1); });
    protect_ = depth_;
  }
};

const Registered<Conservative> conservative_queue("conservative",
                                                  "Backfilling that never postpones any earlier request's booking.");

}  // namespace
}  // namespace kumosim
