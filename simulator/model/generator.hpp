#pragma once

#include <vector>

#include "model/workload.hpp"

namespace kumosim {

/// One kind of request in a generated stream.
struct MixEntry {
  struct Limits {
    double response_time = infinity;
    double price = infinity;
  };

  double weight = 1;
  Request base;
  std::vector<Limits> limits;            ///< one is drawn
  std::vector<std::uint8_t> objectives;  ///< one is drawn; empty to let the limits decide
  std::vector<Place> sources;
  std::size_t pin_above = unlimited;                         ///< pins the request this many uplinks above its source
  Distribution lifetime = Distribution::constant(infinity);  ///< or a job's run time
  Distribution estimate_factor = Distribution::constant(1);
};

struct Generator {
  std::size_t count = unlimited;
  double start = 0;
  double until = infinity;
  Distribution gap;
  std::vector<double> daily_curve;  ///< relative rates over equal parts of a day
  bool in_turn = false;             ///< take sources and kinds in order, not at random
  std::vector<MixEntry> mix;
};

/// How many requests it makes, on average.
double expected_count(const Generator& generator);

/// Appends the generator's requests. Throws ValueError if they are more than the limit.
void generate_requests(const Generator& generator, const Platform& platform, Random random,
                       std::vector<Request>& requests);

/// With one limit the other metric is minimised; otherwise response time.
std::uint8_t usual_objective(const Request& request);

}  // namespace kumosim
