#pragma once

#include "policy/holding.hpp"
#include "policy/registry.hpp"

namespace kumosim {

/// Says who comes first in the queue: by the rank of its user, then by its own, and then by arrival. Lower is earlier.
class OrderPolicy : public Policy {
public:
  using Kind = OrderPolicy;
  static constexpr const char* kind = "queue_order";

  /// Called before all else.
  virtual void begin(const Platform& /*platform*/, const Workload& /*workload*/) {}
  /// Room has been taken (+1) or given back (-1).
  virtual void note(double /*now*/, const Holding& /*holding*/, int /*sign*/) {}
  /// Asked when it joins the queue.
  [[nodiscard]] virtual double rank(const Request& /*request*/, const Handling& /*handling*/) const { return 0; }
  /// For each of Workload::users, asked at each look at the queue. Empty if all rank the same.
  virtual std::vector<double> rank_users(double /*now*/) { return {}; }
};

}  // namespace kumosim
