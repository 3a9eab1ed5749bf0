#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/ids.hpp"
#include "core/small_vector.hpp"
#include "core/units.hpp"

namespace kumosim {

/// Capacity is counted in whole numbers, so that ten tenths fit exactly and releasing restores every bit.
using Amount = std::int64_t;
/// The amount of 100%, and of one core. Memory is in bytes.
constexpr Amount whole = 1'000'000;

enum Dimension : std::size_t { share, memory, cores, logic, ram, dsp, dimension_count };
using Resources = std::array<Amount, dimension_count>;

struct DimensionInfo {
  std::string_view name;
  Unit unit;
  double scale;
};

constexpr std::array<DimensionInfo, dimension_count> dimensions{{{"share", Unit::fraction, whole},
                                                                 {"memory", Unit::size, 1},
                                                                 {"cores", Unit::cores, whole},
                                                                 {"logic", Unit::fraction, whole},
                                                                 {"ram", Unit::fraction, whole},
                                                                 {"dsp", Unit::fraction, whole}}};

/// Throws ValueError for a value too large to count.
Amount to_amount(double value, std::size_t dimension);
std::string describe(const Resources& resources);

/// Bandwidth is counted in whole bits per second. It is rounded down, so that three thirds of a link fit on it.
constexpr Amount bandwidth_amount(double bytes_per_second) {
  return static_cast<Amount>(std::min(bytes_per_second * 8 * (1 + 1e-14), 4e18));
}

/// Whether reservations leave no more of a bandwidth than their rounding to whole bits could.
constexpr bool fills(Amount reserved, Amount all) {
  return reserved > 0 && all - reserved <= std::min<Amount>(100, all / 10'000);
}

/// A reservation of one resource: a dimension of a device, a direction of a link, or slots of a lane. A claim on a
/// gauge only tells of load, and always fits.
struct Claim {
  ResourceId resource;
  Amount amount = 0;

  bool operator==(const Claim&) const = default;
};

/// Sorted by resource, with no resource twice.
using Claims = SmallVector<Claim, 3>;

/// 0 if they have none of it.
Amount amount_of(const Claims& claims, ResourceId resource);

/// Load is counted in billionths of what a part can do.
constexpr double gauge_scale = 1e9;
/// Shares of a part that differ by less than this are the same.
constexpr double load_rounding = 1e-6;
constexpr double gauge_share(Amount amount) { return static_cast<double>(amount) / gauge_scale; }
Amount gauge_amount(double load);

}  // namespace kumosim
