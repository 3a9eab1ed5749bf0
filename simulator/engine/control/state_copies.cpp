#include "engine/control/state_copies.hpp"

#include <optional>

namespace kumosim {
namespace {

bool changes(const Binding& from, const Binding& to) { return from.device.valid() && to.device.valid() && from != to; }

std::optional<std::size_t> first_changed_instance(const Replica& before, const Replica& after) {
  for (std::size_t instance = 0; instance < before.bindings.size(); ++instance) {
    if (changes(before.bindings[instance], after.bindings[instance])) return instance;
  }
  return {};
}

}  // namespace

std::vector<StateCopy> state_copies(const Application& application, const Replica& before, const Replica& after) {
  std::vector<StateCopy> copies;
  double common = application.serving.state;
  for (std::size_t instance = 0; instance < before.bindings.size(); ++instance) {
    const Binding& from = before.bindings[instance];
    const Binding& to = after.bindings[instance];
    if (!changes(from, to)) continue;
    const double bytes = common + application.graph.task_of(instance).state;
    if (bytes > 0) copies.push_back({from.device, to.device, bytes});
    common = 0;
  }
  return copies;
}

std::pair<DeviceId, DeviceId> first_change(const Replica& before, const Replica& after) {
  const std::size_t instance = first_changed_instance(before, after).value_or(0);
  return {before.bindings[instance].device, after.bindings[instance].device};
}

bool moves_a_task(const Replica& before, const Replica& after) {
  return first_changed_instance(before, after).has_value();
}

}  // namespace kumosim
