#pragma once

#include "engine/control/migrations.hpp"

namespace kumosim {

/// Moves requests' sources, and marks the replicas whose routes then lead to the wrong place.
class Mobility {
public:
  Mobility(const ControlContext& context, Migrations& migrations);

private:
  void plan_next();
  void move_sources();

  ControlContext context_;
  Migrations& migrations_;
  std::vector<SourceMove> moves_;  // in order of time
  std::size_t next_ = 0;
};

}  // namespace kumosim
