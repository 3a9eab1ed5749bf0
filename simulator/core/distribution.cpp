#include "core/distribution.hpp"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kumosim {

double Distribution::random_mean() const {
  if (shape == Shape::uniform) return (first + second) / 2;
  if (shape == Shape::choice) return std::reduce(choices.begin(), choices.end()) / static_cast<double>(choices.size());
  if (shape != Shape::normal || second == 0) return first;
  // Negative draws count as zero, which lifts the mean.
  const double z = first / second;
  return first * std::erfc(-z / std::numbers::sqrt2) / 2 +
         second * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
}

double Distribution::random_draw(Random& random) const {
  switch (shape) {
    case Shape::exponential:
      return first * boost::random::exponential_distribution<>()(random);
    case Shape::uniform:
      return first + (second - first) * random.uniform();
    case Shape::normal:
      return std::max(0.0, boost::random::normal_distribution<>(first, second)(random));
    case Shape::lognormal: {
      if (first == 0) return 0;
      const double variance = std::log1p(second * second / (first * first));
      return first * std::exp(boost::random::normal_distribution<>(-variance / 2, std::sqrt(variance))(random));
    }
    case Shape::choice:
      return choices[random.below(choices.size())];
    case Shape::constant:
      break;
  }
  return first;
}

}  // namespace kumosim
