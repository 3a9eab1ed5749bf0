#include "model/stock.hpp"

#include <algorithm>

namespace kumosim {

Stock::Stock(const Platform& platform) : platform_(platform), counts_(platform.device_types.size()) {
  for (const Device& device : platform.devices) ++counts_[device.type];
  for (std::size_t type = 0; type < counts_.size(); ++type) {
    const DeviceType& device = *platform.device_types[type];
    const auto kind = static_cast<std::size_t>(std::ranges::find(kinds_, device.kind) - kinds_.begin());
    if (kind == kinds_.size()) {
      kinds_.push_back(device.kind);
      totals_.push_back(0);
    }
    kind_of_.push_back(kind);
    totals_[kind] += counts_[type] * size_of(device);
  }
}

double Stock::size_of(const DeviceType& type) {
  return counts_cores(type) ? static_cast<double>(type.capacity[cores]) / whole : 1;
}

double Stock::share_of(const Demand& demand, std::size_t type) const {
  const DeviceType& device = *platform_.device_types[type];
  const bool reserves_cores = counts_cores(device) && device.sharing == Sharing::reserved;
  const double amount =
      reserves_cores ? static_cast<double>(demand.claim[cores]) / whole : demand.fraction * size_of(device);
  return amount / totals_[kind_of_[type]];
}

Stock::Shares Stock::asked_by(const Application& application) const {
  Shares shares(kinds_.size());
  for (const Task& task : application.graph.tasks) {
    double sum = 0;
    double devices = 0;
    std::size_t kind = 0;
    for (std::size_t type = 0; type < counts_.size(); ++type) {
      const Demand& demand = task.variants[0].demands[type];
      if (!demand.runs || counts_[type] == 0) continue;
      sum += counts_[type] * share_of(demand, type);
      devices += counts_[type];
      kind = kind_of_[type];
    }
    if (devices > 0) shares[kind] += static_cast<double>(task.parts * application.serving.replicas) * sum / devices;
  }
  return shares;
}

Stock::Shares Stock::held_by(const TaskGraph& graph, const Deployment& deployment) const {
  Shares shares(kinds_.size());
  for (std::uint32_t number = 0; number < deployment.replicas.size(); ++number) {
    if (!deployment.replicas[number].holds_room()) continue;
    const Replica& replica = deployment.placement.replicas[number];
    for (std::size_t instance = 0; instance < replica.bindings.size(); ++instance) {
      const Binding& binding = replica.bindings[instance];
      if (!binding.device.valid()) continue;
      const std::size_t type = platform_.devices[binding.device].type;
      shares[kind_of_[type]] += share_of(demand_of(platform_, graph.task_of(instance), binding), type);
    }
  }
  return shares;
}

}  // namespace kumosim
