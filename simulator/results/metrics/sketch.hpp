#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

namespace kumosim {

/// Stands for a mean or percentile of nothing. It is written as null, or as an empty cell.
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

constexpr double mean_of(double sum, double count) { return count > 0 ? sum / count : undefined; }

/// A histogram with 256 bins to each doubling, so percentiles are within 0.4% in memory that does not grow.
class Sketch {
public:
  void add(double value) {
    Bin& bin = bin_at(std::bit_cast<std::uint64_t>(std::clamp(value, smallest, largest)) >> dropped_bits);
    ++bin.count;
    bin.sum += value;
    max_ = std::max(max_, value);
  }
  void merge(const Sketch& other);

  [[nodiscard]] double count() const;
  [[nodiscard]] double mean() const;
  [[nodiscard]] double max() const { return bins_.empty() ? undefined : max_; }
  /// The mean of the bin that holds this rank, which is exact if the values in it are equal.
  [[nodiscard]] double quantile(double fraction) const;

private:
  static constexpr unsigned dropped_bits = 44;
  static constexpr double smallest = 1e-12;
  static constexpr double largest = 1e20;

  struct Bin {
    double count = 0;
    double sum = 0;
  };

  Bin& bin_at(std::size_t key) { return key - first_ < bins_.size() ? bins_[key - first_] : grow_to(key); }
  Bin& grow_to(std::size_t key);

  std::size_t first_ = 0;
  std::vector<Bin> bins_;
  double max_ = 0;
};

}  // namespace kumosim
