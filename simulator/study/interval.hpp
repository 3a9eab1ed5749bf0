#pragma once

namespace kumosim {

/// The mean of some samples and its 95% Student-t interval. Samples that are undefined are passed over.
class Interval {
public:
  void add(double sample);
  /// Undefined with no sample.
  [[nodiscard]] double mean() const;
  /// Undefined with fewer than two.
  [[nodiscard]] double half_width() const;

private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace kumosim
