#pragma once

#include <algorithm>

namespace kumosim {

/// How far a time may be from `time` and still be the same instant: ten digits, but at most a nanosecond, unless the
/// clock's own steps are coarser than that.
constexpr double rounding_at(double time) { return std::max(1e-15 * time, std::min(1e-10 * time, 1e-9)); }

/// Whether `first` is an earlier instant than `second`.
constexpr bool is_before(double first, double second) { return first + rounding_at(first) < second; }

/// The first time that is surely a later instant.
inline double just_after(double time) { return time + 4 * rounding_at(time) + 1e-300; }

}  // namespace kumosim
