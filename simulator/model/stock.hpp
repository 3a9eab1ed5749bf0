#pragma once

#include <string>
#include <vector>

#include "model/deployment.hpp"

namespace kumosim {

/// Counts a platform's devices kind by kind: CPUs by their cores, and others one each.
class Stock {
public:
  /// For each kind, a share of all that the platform has of it.
  using Shares = SmallVector<double, 4>;

  explicit Stock(const Platform& platform);

  static bool counts_cores(const DeviceType& type) { return type.kind == "cpu" && type.capacity[cores] > 0; }
  static double size_of(const DeviceType& type);

  [[nodiscard]] const std::vector<std::string>& kinds() const { return kinds_; }
  /// What a request asks for with the first variant of each task, as a mean over the devices that can run it.
  [[nodiscard]] Shares asked_by(const Application& application) const;
  [[nodiscard]] Shares held_by(const TaskGraph& graph, const Deployment& deployment) const;

private:
  [[nodiscard]] double share_of(const Demand& demand, std::size_t type) const;

  const Platform& platform_;
  std::vector<std::string> kinds_;
  std::vector<double> totals_;        // by kind
  std::vector<std::size_t> kind_of_;  // by type
  std::vector<double> counts_;        // by type
};

}  // namespace kumosim
