#include <algorithm>

#include "policy/mapping.hpp"

namespace kumosim {
namespace {

/// Grows a slice from one board: each instance takes the free board nearest to the instances that it talks to.
class Growth {
public:
  Growth(Mapping& mapping, const Fabric& fabric)
      : mapping_(mapping), fabric_(fabric), instances_(mapping.instances_for(fabric)), partners_(mapping.size()) {
    for (const auto& [a, b] : mapping.joined_instances()) {
      partners_[a].push_back(b);
      partners_[b].push_back(a);
    }
    for (const DeviceId board : fabric.boards) {
      if (std::ranges::any_of(instances_, [&](std::size_t instance) { return mapping.fits(instance, board); }))
        open_.push_back(board);
    }
  }

  bool run() {
    constexpr std::size_t most_seeds = 6;
    if (instances_.empty()) return false;
    std::vector<DeviceId> seeds;
    std::ranges::copy_if(open_, std::back_inserter(seeds),
                         [&](DeviceId board) { return mapping_.fits(instances_[0], board); });
    DeviceId best;
    double least = infinity;
    const std::size_t tried = std::min(seeds.size(), most_seeds);
    for (std::size_t i = 0; i < tried && least > 0; ++i) {
      const DeviceId seed = seeds[i * seeds.size() / tried];
      const double detours = grow(seed);
      for (const std::size_t instance : instances_) mapping_.unassign(instance);
      if (detours < least) best = seed;
      least = std::min(least, detours);
    }
    return best.valid() && grow(best) != infinity;
  }

private:
  [[nodiscard]] std::size_t position(DeviceId board) const { return mapping_.platform().devices[board].board; }

  /// Returns the hops beyond one for each connection.
  double grow(DeviceId seed) {
    double detours = 0;
    std::vector<std::size_t> near;
    for (const std::size_t instance : instances_) {
      near.clear();
      for (const std::size_t partner : partners_[instance]) {
        const DeviceId device = mapping_.device(partner);
        if (device.valid() && mapping_.platform().devices[device].fabric == mapping_.platform().devices[seed].fabric)
          near.push_back(position(device));
      }
      DeviceId best;
      std::pair least{SIZE_MAX, SIZE_MAX};
      for (const DeviceId board : open_) {
        std::pair<std::size_t, std::size_t> cost{0, fabric_.topology().distance(position(board), position(seed))};
        for (const std::size_t other : near)
          cost.first += std::max<std::size_t>(fabric_.topology().distance(position(board), other), 1) - 1;
        if (cost >= least || !mapping_.fits(instance, board)) continue;
        best = board;
        least = cost;
      }
      if (!best.valid()) return infinity;
      mapping_.assign(instance, best);
      detours += static_cast<double>(least.first);
    }
    return detours;
  }

  Mapping& mapping_;
  const Fabric& fabric_;
  std::vector<std::size_t> instances_;
  std::vector<std::vector<std::size_t>> partners_;
  std::vector<DeviceId> open_;
};

class Compact final : public MappingPolicy {
public:
  bool map(Mapping& mapping) override {
    map_compactly(mapping);
    return fill_first_free(mapping);
  }
};

const Registered<Compact> compact_mapping("compact", "Boards of one fabric, each near the tasks that it talks to.");

}  // namespace

bool map_compactly(Mapping& mapping) {
  return std::ranges::any_of(mapping.fabrics(),
                             [&](FabricId id) { return Growth(mapping, mapping.platform().fabrics[id]).run(); });
}

}  // namespace kumosim
