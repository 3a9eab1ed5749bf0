#include "policy/backfilling.hpp"

namespace kumosim {
namespace {

class Easy final : public Backfilling {
public:
  Easy() : Backfilling(1, 1000) {}

  void declare(Value& settings) override {
    settings.key("depth", "`easy`: how many waiting requests are considered.",
                 [&](Value& value) { value.count(depth_, 1); });
  }
};

const Registered<Easy> easy_queue("easy", "Backfilling that never delays the first waiting request.");

}  // namespace
}  // namespace kumosim
