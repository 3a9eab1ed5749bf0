#pragma once

#include <deque>

#include "input/catalogue.hpp"
#include "input/tables/timestamp.hpp"
#include "model/generator.hpp"

namespace kumosim {

/// A kind of request as written, before its names are looked up.
struct RequestSpec {
  MixEntry entry;
  Name application;
  std::vector<Name> sources;
  std::vector<Name> objectives;
  Name pin;
  std::vector<TaskChange> changes;
  Location where;
};

/// A file of requests, or a generator of them.
struct StreamSpec {
  std::filesystem::path file;
  DateOrder date_order = DateOrder::unknown;
  Generator generator;
  std::vector<RequestSpec> mix;
  Location where;
};

struct WorkloadSpec {
  struct Move {
    double time = 0;
    Name from;
    Name to;
  };

  std::deque<Application> applications;
  InvocationPlan invocations;
  std::vector<Objective> objectives;
  std::vector<StreamSpec> streams;
  std::vector<Move> source_moves;
};

void declare_workload(Value& value, WorkloadSpec& workload);
/// The keys `response_time`, `price` and `energy`.
void declare_weights(Value& value, Metrics& weights);

}  // namespace kumosim
