#pragma once

#include <deque>

#include "input/catalogue.hpp"
#include "input/tables/timestamp.hpp"
#include "model/generator.hpp"

namespace kumosim {

struct HandlingSpec {
  Handling handling;
  std::string user;
};

/// A kind of request as written, before its names are looked up.
struct RequestSpec {
  MixEntry entry;
  Name application;
  std::vector<Name> sources;
  std::vector<Name> objectives;
  Name pin;
  HandlingSpec handling;
  std::vector<TaskChange> changes;
  Location where;
};

/// A file of requests, and what is made of its rows.
struct RequestFile {
  std::filesystem::path path;
  DateOrder date_order = DateOrder::unknown;
  HandlingSpec handling;  ///< for what its cells leave open
  bool shuffle = false;
  double speed_up = 1;
  double demand = infinity;  ///< to which it is cut or inflated; infinite to leave it as it is
};

/// A file of requests, or a generator of them.
struct StreamSpec {
  RequestFile file;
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

/// The words for Overrun.
const std::vector<std::string>& overrun_names();

void declare_workload(Value& value, WorkloadSpec& workload);
/// The keys `response_time`, `price` and `energy`.
void declare_weights(Value& value, Metrics& weights);

}  // namespace kumosim
