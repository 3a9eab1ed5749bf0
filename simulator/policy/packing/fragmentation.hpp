#pragma once

#include "model/workload.hpp"

namespace kumosim {

/// What a node has left that matters to pods.
struct GpuRoom {
  /// Like GPUs with the same part free, in millionths.
  struct Gpus {
    std::uint32_t type;
    Amount free;
    Amount count;
  };

  Amount cores = 0;
  SmallVector<Gpus, 8> gpus;  ///< but those that are full

  /// `free` gives what is left of a dimension of a device.
  template <class Free>
  GpuRoom(const Platform& platform, std::span<const char> is_gpu, NodeId node, Free free) {
    for (const DeviceId device : platform.nodes[node].devices) {
      const std::uint32_t type = platform.devices[device].type;
      if (is_gpu[type] == 0) {
        cores += free(device, Dimension::cores);
        continue;
      }
      const Resources& capacity = platform.device_types[type]->capacity;
      Amount part = free(device, share);
      if (capacity[memory] > 0) part = std::min(part, millionths(free(device, memory), capacity[memory]));
      if (part > 0) add(type, part);
    }
  }

  static Amount millionths(Amount amount, Amount all) {
    return static_cast<Amount>(static_cast<double>(amount) / static_cast<double>(all) * whole + 1e-3);
  }
  [[nodiscard]] Amount all_free() const;

private:
  void add(std::uint32_t type, Amount free);
};

/// How much of a node's free GPUs a typical pod could not use, after Weng et al., USENIX ATC 2023. A pod is the tasks
/// of a request that share a node. Typical pods are the commonest that the workload states.
class Fragmentation {
public:
  struct Settings {
    double coverage = 0.95;  ///< of all pods, by the typical ones
    bool counts_cpu_pods = true;
  };

  Fragmentation() = default;
  Fragmentation(const Platform& platform, const Workload& workload, Settings settings);

  template <class Free>
  [[nodiscard]] GpuRoom room_of(const Platform& platform, NodeId node, Free free) const {
    return {platform, is_gpu_, node, free};
  }
  [[nodiscard]] bool is_gpu(std::size_t type) const { return is_gpu_[type] != 0; }
  /// In GPUs, as a mean over the typical pods.
  [[nodiscard]] double of(const GpuRoom& room) const;
  /// That pods with GPUs ask for on average.
  [[nodiscard]] double cores_a_gpu() const { return cores_a_gpu_; }

private:
  struct Pod {
    Amount cores = 0;
    Amount gpus = 0;
    std::vector<Amount> parts;  ///< by type, what it takes of each GPU; more than all where it cannot run

    bool operator<(const Pod& other) const {
      return std::tie(cores, gpus, parts) < std::tie(other.cores, other.gpus, other.parts);
    }
  };

  [[nodiscard]] Pod pod_of(const TaskGraph& graph, std::size_t leader) const;

  std::vector<char> is_gpu_;  // by type; only reserved ones count
  std::vector<std::pair<Pod, double>> typical_;
  double cores_a_gpu_ = 0;
};

}  // namespace kumosim
