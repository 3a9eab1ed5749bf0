#include "study/interval.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <map>

#include "results/metrics/sketch.hpp"

namespace kumosim {

void Interval::add(double sample) {
  if (!std::isfinite(sample)) return;
  const double before = sample - mean_;
  mean_ += before / ++count_;
  squares_ += before * (sample - mean_);
}

double Interval::mean() const { return count_ > 0 ? mean_ : undefined; }

double Interval::half_width() const {
  if (count_ < 2) return undefined;
  static std::map<double, double> quantiles;
  const auto [t, is_new] = quantiles.try_emplace(count_);
  // With long doubles, Boost's set-up would abort the program under Valgrind.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (is_new) t->second = quantile(boost::math::students_t_distribution<double, InDoubles>(count_ - 1), 0.975);
  return t->second * std::sqrt(squares_ / (count_ - 1) / count_);
}

}  // namespace kumosim
