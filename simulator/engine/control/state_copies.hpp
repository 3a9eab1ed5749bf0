#pragma once

#include <vector>

#include "model/placement.hpp"

namespace kumosim {

/// State that a move sends from one device to another.
struct StateCopy {
  DeviceId from;
  DeviceId to;
  double bytes;
};

/// That of each task that changes device or variant. The application's goes the way of the first of them.
std::vector<StateCopy> state_copies(const Application& application, const Replica& before, const Replica& after);

/// The first task that changes device or variant; the first of all if none does.
std::pair<DeviceId, DeviceId> first_change(const Replica& before, const Replica& after);
/// Whether a task runs elsewhere, not only its flows.
bool moves_a_task(const Replica& before, const Replica& after);

}  // namespace kumosim
