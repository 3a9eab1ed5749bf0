#include "model/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/instants.hpp"
#include "core/limits.hpp"

namespace kumosim {
namespace {

constexpr double day = 86'400;

/// Stretches evenly paced time so that arrivals crowd into the busy parts of each day. A day stays a day long.
class DailyCurve {
public:
  explicit DailyCurve(const std::vector<double>& rates) : ends_(rates.size()) {
    std::partial_sum(rates.begin(), rates.end(), ends_.begin());
  }

  [[nodiscard]] double clock_time(double even_time) const {
    if (ends_.empty()) return even_time;
    const double within = std::fmod(even_time, day);
    const double mass = within / day * ends_.back();
    const auto part = std::min(std::ranges::upper_bound(ends_, mass), ends_.end() - 1);
    const double before = part == ends_.begin() ? 0 : part[-1];
    const double parts = static_cast<double>(part - ends_.begin()) + ratio(mass - before, *part - before);
    return even_time - within + parts * day / static_cast<double>(ends_.size());
  }

  /// The inverse of clock_time.
  [[nodiscard]] double even_time(double clock_time) const {
    if (ends_.empty()) return clock_time;
    const double within = std::fmod(clock_time, day);
    const double parts = within / day * static_cast<double>(ends_.size());
    const std::size_t part = std::min(static_cast<std::size_t>(parts), ends_.size() - 1);
    const double before = part == 0 ? 0 : ends_[part - 1];
    const double mass = before + (parts - static_cast<double>(part)) * (ends_[part] - before);
    return clock_time - within + mass / ends_.back() * day;
  }

private:
  std::vector<double> ends_;
};

template <class T>
const T& one_of(const std::vector<T>& items, Random random) {
  return items[random.below(items.size())];
}

Request draw_request(const Generator& generator, const MixEntry& entry, const Platform& platform, Random random,
                     std::size_t number) {
  // A stream for each property, so that changing one part of the mix leaves the others as they were.
  enum Property { source, limits, objective, lifetime };
  Request request = entry.base;
  request.source =
      generator.in_turn ? entry.sources[number % entry.sources.size()] : one_of(entry.sources, random.child(source));
  if (!entry.limits.empty()) {
    const MixEntry::Limits& drawn = one_of(entry.limits, random.child(limits));
    request.max_response_time = drawn.response_time;
    request.max_price = drawn.price;
  }
  if (!entry.objectives.empty()) {
    request.objective = one_of(entry.objectives, random.child(objective));
  } else if (request.max_price != infinity && request.max_response_time != infinity) {
    request.objective = static_cast<std::uint8_t>(random.child(objective).below(2));
  } else {
    request.objective = usual_objective(request);
  }
  if (entry.pin_above != unlimited) {
    request.pin.site = request.source.site;
    for (std::size_t up = 0; up < entry.pin_above; ++up) {
      request.pin.site = platform.sites[request.pin.site].parent;
      if (!request.pin.site.valid())
        throw ValueError(fmt::format("a source has no site {} uplinks above it to pin to", entry.pin_above));
    }
  }
  Random times = random.child(lifetime);
  const double length = entry.lifetime.draw(times);
  (request.is_job ? request.input : request.lifetime) = length;
  if (length != infinity && request.estimate == infinity) request.estimate = length * entry.estimate_factor.draw(times);
  return request;
}

}  // namespace

std::uint8_t usual_objective(const Request& request) {
  return request.max_response_time != infinity && request.max_price == infinity ? Request::minimize_price
                                                                                : Request::minimize_response_time;
}

double expected_count(const Generator& generator) {
  const DailyCurve curve(generator.daily_curve);
  const double even_until = generator.until == infinity ? infinity : curve.even_time(generator.until);
  const double span = std::max(0.0, even_until - curve.even_time(generator.start));
  return std::min(static_cast<double>(generator.count),
                  generator.gap.mean() > 0 ? span / generator.gap.mean() : infinity);
}

void generate_requests(const Generator& generator, const Platform& platform, Random random,
                       std::vector<Request>& requests) {
  const DailyCurve curve(generator.daily_curve);
  const double even_start = curve.even_time(generator.start);
  if (expected_count(generator) + static_cast<double>(requests.size()) > limits::requests) {
    throw ValueError(
        fmt::format("this makes more than the limit of {} requests; give a smaller count or until", limits::requests));
  }
  std::vector<double> weights;
  for (const MixEntry& entry : generator.mix) weights.push_back(entry.weight + (weights.empty() ? 0 : weights.back()));
  if (weights.empty() || weights.back() == 0) throw ValueError("the mix needs an application with a weight above zero");
  Random gaps = random.child(0);
  Random kinds = random.child(1);
  double elapsed = 0;
  for (std::size_t number = 0; number < generator.count && requests.size() < limits::requests; ++number) {
    elapsed = generator.gap.is_constant() ? generator.gap.first * static_cast<double>(number)
                                          : elapsed + generator.gap.draw(gaps);
    const double arrival = std::max(generator.start, curve.clock_time(even_start + elapsed));
    if (!is_before(arrival, generator.until)) break;
    const std::size_t kind =
        generator.in_turn ? number % weights.size()
                          : static_cast<std::size_t>(
                                std::ranges::upper_bound(weights, kinds.uniform() * weights.back()) - weights.begin());
    requests.push_back(draw_request(generator, generator.mix[kind], platform, random.child(2 + number), number));
    requests.back().arrival = arrival;
  }
}

}  // namespace kumosim
