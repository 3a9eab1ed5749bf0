#pragma once

#include <vector>

#include "core/random.hpp"

namespace kumosim {

/// A constant, or a random amount that is never negative.
struct Distribution {
  enum class Shape { constant, exponential, uniform, normal, lognormal, choice };

  Shape shape = Shape::constant;
  double first = 0;   ///< the value, the mean, or the low end
  double second = 0;  ///< the standard deviation, or the high end
  std::vector<double> choices;

  static Distribution constant(double value) { return {Shape::constant, value, 0, {}}; }
  static Distribution exponential(double mean) { return {Shape::exponential, mean, 0, {}}; }

  [[nodiscard]] bool is_constant() const { return shape == Shape::constant; }
  [[nodiscard]] double mean() const { return is_constant() ? first : random_mean(); }
  double draw(Random& random) const { return is_constant() ? first : random_draw(random); }

private:
  [[nodiscard]] double random_mean() const;
  double random_draw(Random& random) const;
};

}  // namespace kumosim
