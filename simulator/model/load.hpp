#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/platform.hpp"

namespace kumosim {

/// Times in seconds from the first, in order, each with an input size or a negative number.
class TimeStream {
public:
  struct Entry {
    double time;
    double input;
  };
  virtual ~TimeStream() = default;
  virtual std::optional<Entry> next() = 0;
};

/// How each deployment is invoked.
struct InvocationPlan {
  enum class Kind { none, open_loop, closed_loop, trace };

  Kind kind = Kind::none;
  Distribution gap;  ///< between arrivals, or a client's think time
  std::size_t clients = 0;
  std::size_t count = unlimited;
  double start = 0;
  double duration = infinity;
  Name from;
  std::function<std::unique_ptr<TimeStream>()> open_trace;
  double trace_span = 0;
  double sized_share = 0;  ///< of the rows of its trace that are used, those that have an input size
  double mean_size = 0;    ///< of those
  Location where;

  // Set by Application::prepare().
  enum class Origin { source, group, site, listed } origin = Origin::source;
  std::vector<Place> origins;

  /// Whether they come from other places than the request's source.
  [[nodiscard]] bool has_origins() const { return origin != Origin::source; }
};

/// What an application is asked to do: when its invocations come, and how large they are.
struct Load {
  InvocationPlan invocations;
  Distribution input;
};

}  // namespace kumosim
