#pragma once

#include "model/deployment.hpp"

namespace kumosim {

/// Room that a deployment or a move has, and when it is expected back.
struct Holding {
  std::uint64_t key;  ///< tells it from all others that are held
  const Deployment& deployment;
  const Claims& claims;
  double until;

  [[nodiscard]] bool is_of_move() const { return key != deployment.request.id; }
};

}  // namespace kumosim
