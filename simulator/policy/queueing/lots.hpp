#pragma once

#include <optional>

#include "model/placement.hpp"

namespace kumosim {

/// Like devices of one site of which every task takes the same unit, and for which no request minds which it gets.
/// Any count of units that they have free can be placed, so bookings need only count them.
struct Lot {
  std::vector<PoolId> pools;
  Resources unit{};
  std::size_t dimension = 0;  ///< one that the unit has
  Amount units_a_device = 0;
  ResourceId account;  ///< stands for the count
};

/// Finds the lots of a platform, and turns claims into the amounts that are booked: a count for each lot, and all else
/// by its name.
class Lots {
public:
  Lots(const Platform& platform, const Workload& workload);

  [[nodiscard]] const std::vector<Lot>& all() const { return lots_; }
  /// Null if it is in none.
  [[nodiscard]] const Lot* lot_of(PoolId pool) const {
    return lot_of_pool_[pool] < lots_.size() ? &lots_[lot_of_pool_[pool]] : nullptr;
  }
  [[nodiscard]] const Lot* lot_of(ResourceId resource) const {
    const DeviceId device = platform_.resources.device(resource);
    return device.valid() ? lot_of(platform_.devices[device].pool) : nullptr;
  }
  /// False for a dimension that is always taken in step with another, which stands for it.
  [[nodiscard]] bool is_booked(DeviceId device, std::size_t dimension) const {
    const std::size_t only = only_dimension_[platform_.devices[device].type];
    return only == dimension_count || only == dimension;
  }
  [[nodiscard]] Claims amounts_of(const Claims& claims) const;
  /// What an application books, and what its stay depends on.
  struct Fixed {
    Claims amounts;
    double loading = 0;
    double pace = 1;
  };
  /// Nothing unless that is the same wherever it runs.
  [[nodiscard]] std::optional<Fixed> fixed_amounts(const Application& application) const;

private:
  [[nodiscard]] std::optional<Binding> only_home_of(const Task& task) const;

  const Platform& platform_;
  std::vector<Lot> lots_;
  std::vector<std::size_t> lot_of_pool_;
  std::vector<std::size_t> only_dimension_;  // by type; past the last if tasks take unlike amounts
};

}  // namespace kumosim
