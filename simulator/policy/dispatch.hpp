#pragma once

#include <span>

#include "policy/registry.hpp"

namespace kumosim {

struct ReplicaLoad {
  std::size_t invocations = 0;  ///< in progress or queued
  double expected_finish = 0;   ///< of one more, by the predicted response time with transfers
};

/// Sends each invocation to one of a deployment's replicas.
class DispatchPolicy : public Policy {
public:
  using Kind = DispatchPolicy;
  static constexpr const char* kind = "dispatch";

  /// `number` counts the deployment's invocations from 0.
  virtual std::size_t choose(std::span<const ReplicaLoad> replicas, std::size_t number) = 0;
};

}  // namespace kumosim
